metadata(description="A whole process that prints one line.")
