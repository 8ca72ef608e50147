"""The resolvers that choose an antecedent for each pronoun."""
