import random

print(random.randrange(1), __name__, __file__.endswith("/random.py"))
