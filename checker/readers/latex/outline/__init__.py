"""Events to units: each statement with its proof, the relations in it, and the directives in force at each."""
