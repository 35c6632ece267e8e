"""There is no main loop: the product lives until its periodic and thread tasks have ended."""
