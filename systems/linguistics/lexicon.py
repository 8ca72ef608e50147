"""Short lists of English words, in lower case: titles, gendered nouns, determiners and aliases of names."""

from typing import Literal

Number = Literal["singular", "plural"]
Gender = Literal["masculine", "feminine", "neuter"]

_MASCULINE_TITLES = "mr mister sir lord king prince duke emperor pope father brother uncle monsieur"
_FEMININE_TITLES = "mrs ms miss madam madame dame lady queen princess duchess empress mother sister aunt"
_OTHER_TITLES = "dr doctor prof professor president senator judge captain colonel general rev st saint"
_MASCULINE_NOUNS = """man men boy guy gentleman husband son dad daddy papa grandfather grandpa grandson nephew
    boyfriend widower monk chairman spokesman businessman policeman waiter"""
_FEMININE_NOUNS = """woman women girl wife daughter mom mum mommy mama grandmother grandma granddaughter niece
    girlfriend widow nun chairwoman spokeswoman businesswoman policewoman waitress actress goddess"""
_DETERMINERS = "the a an this that these those some any no every each another my our your his her its their"

TITLES = frozenset(f"{_MASCULINE_TITLES} {_FEMININE_TITLES} {_OTHER_TITLES}".split())
GENDERS: dict[str, Gender] = {
    **dict.fromkeys(f"{_MASCULINE_TITLES} {_MASCULINE_NOUNS}".split(), "masculine"),
    **dict.fromkeys(f"{_FEMININE_TITLES} {_FEMININE_NOUNS}".split(), "feminine"),
}
DEMONSTRATIVES: dict[str, Number] = {
    "this": "singular",
    "that": "singular",
    "these": "plural",
    "those": "plural",
}
DETERMINERS = frozenset(_DETERMINERS.split())

_ALIASES = {
    "united states": "us, usa, america, united states of america",
    "united kingdom": "uk, britain, great britain",
    "soviet union": "ussr",
    "netherlands": "holland",
    "new york": "nyc, new york city",
    "andrew": "andy",
    "anthony": "tony",
    "benjamin": "ben",
    "charles": "charlie",
    "daniel": "dan, danny",
    "david": "dave",
    "edward": "ed, ted",
    "elizabeth": "liz, lizzy, beth",
    "james": "jim, jimmy",
    "joseph": "joe",
    "katherine": "kate, kathy",
    "margaret": "maggie, meg",
    "michael": "mike",
    "richard": "dick, rick",
    "robert": "bob, rob",
    "susan": "sue",
    "thomas": "tom",
    "william": "bill, will",
}
ALIASES = {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split(", ")}
"""This maps a common alias of a place or of a first name to its full form."""
