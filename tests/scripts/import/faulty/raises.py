import faulty

faulty.attempts.append(__name__)
if len(faulty.attempts) < 3:
    raise KeyError(len(faulty.attempts))
