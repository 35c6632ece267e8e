class Key:
    pass
