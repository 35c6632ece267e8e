"""A module of the host's, which starts whether scripts may import it or not."""
import vault.key


def begin():
    vault.key.Key()
