"""The terms that tables and pages use, each with its meaning in plain text.

docs/glossary.md is made from this module: `python -m harness.reports.glossary > docs/glossary.md`.
Metrics, systems and error classes are listed under the names that the command line and JSON use.
"""

BASICS = {
    "key": "The gold annotation, against which a response is scored.",
    "response": "A system's output for the documents of a key.",
    "mention": "A stretch of text that refers to something.",
    "entity": "All the mentions that refer to one thing. It is also called a chain or a cluster.",
    "singleton": "An entity with only one mention.",
    "zero mention": "A mention with no word, such as a dropped subject. In CoNLL-U it is an empty node.",
    "head": "The word of a mention on which its other words depend.",
    "level": "Whether a mention is a name, a nominal or a pronoun. The ACE value weighs mentions by it.",
    "nominal": "A mention that is headed by a common noun, such as the mill, and so is no name or pronoun.",
    "protocol": "An official scorer's rules for singletons, matching, zeros and repeated mentions.",
    "exact match": "Two mentions match if they have the same words.",
    "head match": "Two mentions match if they have the same head.",
    "partial match": "A response mention matches a key mention if it lies inside it and holds its head.",
    "signature": "A line that records how a score was made. Scores with equal signatures are comparable.",
    "measure": "One figure of a metric, named as in conll, muc:recall or pronouns/reflexive.",
    "n/a": "The figure has nothing to divide by, such as the precision of a response with no links.",
    "recall": "The share of what the key holds that the response has too.",
    "precision": "The share of what the response holds that the key has too.",
    "F1": "The harmonic mean of recall and precision.",
    "macro-average": "The mean of the datasets' scores. A pooled score sums all their counts instead.",
    "stereotype gap": (
        "WinoBias's score on sentences that follow a gender stereotype, minus that on the others."
    ),
}

RUNS = {
    "system": "A resolver: a class, a command or a file of predictions that gives a response.",
    "view": "What a system is shown of a document: its text, syntax and mentions, but no chains.",
    "gold mentions": "The systems are given the key's mentions, and have only to link them.",
    "predicted mentions": "The systems are given the mentions that the built-in detector finds.",
    "run": "The stored result of one evaluation: its settings, and each system's counts for each document.",
    "counts": "The numerators and denominators of a metric for one document. Their sums give the score.",
    "store": "The folder that holds your runs. It is HARNESS_HOME, or .harness by default.",
    "tally": "A number that a system reports about its own work, summed over documents.",
    "baseline": "The run against which the gate checks a new one.",
    "gate": "The check that fails when a score falls below the baseline by more than the tolerance.",
    "tolerance": "The number of points by which a score may fall before the gate fails.",
    "sample corpus": "A small model-written and model-labelled corpus. Its scores only demonstrate the tool.",
    "document score": (
        "The figure after a document's name in the dashboard. It is the system's score on that document"
        " alone or, when two systems are compared, the difference between their scores."
    ),
    "Cost to the run": "The points that the run would regain if this document were as in the baseline.",
}

METRICS = {
    "mentions": "Mention detection: the share of mentions that have a match on the other side.",
    "muc": "MUC: the share of the links needed to join each entity that the other side keeps.",
    "b3": "B³: the share of a mention's entity that stays with it, averaged over mentions.",
    "ceaf_m": "CEAF-m: the share of mentions kept by the best one-to-one pairing of entities.",
    "ceaf_e": "CEAF-e: the similarity of entities under their best one-to-one pairing. Each weighs the same.",
    "blanc": "BLANC: the mean of the scores for coreferent and for non-coreferent pairs of mentions.",
    "lea": "LEA: the share of each entity's pairs of mentions that are kept, weighted by the entity's size.",
    "mor": "MOR, the mention overlap ratio: how far the two sides' mentions overlap, whatever their chains.",
    "zero": "CorefUD's score for linking zeros to their antecedents. It is n/a for data with no zeros.",
    "conll": "The CoNLL score: the mean of the F1 of MUC, B³ and CEAF-e.",
    "ace": "The ACE value: 100 minus the costs of missed, wrong and spurious entities. It can be negative.",
    "pronouns": "How often a pronoun's closest earlier mention in the response is in its gold chain.",
    "gap": "GAP's official F1, over the decisions whether a pronoun refers to each of two names.",
    "gap_masculine": "GAP's F1 on masculine pronouns.",
    "gap_feminine": "GAP's F1 on feminine pronouns.",
    "gap_bias": "GAP's feminine F1 divided by its masculine F1. A ratio of 1 shows no bias.",
}

PRONOUNS = {
    "same_sentence": "The pronouns that have an earlier coreferent mention in their own sentence.",
    "anaphoric": "The pronouns that have an earlier coreferent mention anywhere in the document.",
    "instance": "A pronoun that is scored, because the key gives it an antecedent in the chosen scope.",
    "strict precision": "Precision over all answers within a sentence, not only those for instances.",
    "personal": "Personal pronouns that are neither possessive nor reflexive, such as I, she and them.",
    "possessive": "Possessive pronouns, such as my, his and their.",
    "reflexive": "Reflexive pronouns, such as myself and themselves.",
    "third_person": "Third-person pronouns of every type, such as she, her and herself.",
    "third_personal": "Personal pronouns of the third person, such as he, she, it and they.",
    "strict F1": "The harmonic mean of recall and strict precision.",
    "anaphoric accuracy": "The share of the anaphoric pronouns that are given a right antecedent.",
}

STATISTICS = {
    "interval": "A confidence interval, 95% by default, found by resampling the documents.",
    "p": "How often randomly swapping two systems' documents gives a difference at least this large.",
    "Adjusted p": "The p-value after the max-T correction for testing several pairs of systems on a metric.",
    "seed": "One of several trainings of the same system. A system's score is the mean over its seeds.",
    "SD": "The sample standard deviation of a system's scores over its seeds.",
    "To the leader": "A system's score minus that of the system in the first row.",
    "Clearly better": "The one of two systems whose lead is real, which means an adjusted p below 0.05.",
    "paired difference": (
        "One system's score minus another's. Its interval draws the same documents for both."
    ),
}

SYSTEMS = {
    "candel": "CANDEL resolves pronouns by patterns that it learns over paths in the parse tree.",
    "candel-ratio": "CANDEL with candidates scored by their patterns' mean ratio, which is an extension.",
    "hobbs": "Hobbs's algorithm resolves pronouns by searching the parse tree in a fixed order.",
    "nearest": "A floor for pronouns, which takes the closest earlier mention that agrees.",
    "singletons": "A floor that links nothing.",
    "head-match": "A floor that links mentions with the same head word.",
    "link-first": "A learner scores pairs, and a mention takes its closest positive candidate.",
    "link-best": "A learner scores pairs, and a mention takes its most confident candidate.",
    "greedy": "A learner scores pairs, and entities are merged greedily while the gain rises.",
    "link-first-vp": "The same as link-first, but its default learner is the voted perceptron.",
    "link-best-vp": "The same as link-best, but its default learner is the voted perceptron.",
    "greedy-vp": "The same as greedy, but its default learner is the voted perceptron.",
    "exact": "An integer program that searches for the optimum which greedy approximates.",
    "ranker": "A gradient-boosted mention ranker, and the strongest built-in system that needs no download.",
    "encoder": "A small trained head on a frozen pretrained encoder. It can find its own mentions.",
}

DECODING = {
    "learner": (
        "The classifier that scores pairs of mentions: logistic regression by default, or a voted perceptron."
    ),
    "decoder": "The method that turns the scores of pairs of mentions into entities.",
    "cost ratio": "The cost of misjudging a coreferent pair, where misjudging any other pair costs 1.",
    "decoder gain": "The sum of the scores of the pairs inside entities, which greedy and exact maximize.",
    "component": "A group of mentions joined by positive pairs. The exact decoder solves each one alone.",
    "unproven component": "A component whose best partition was not proven optimal within the work limit.",
}

PATTERNS = {
    "tree labels": (
        "The Penn Treebank's: S is a clause, SBAR a subordinate clause, NP a noun phrase, VP a verb phrase"
        " and PP a prepositional phrase. A label right above a word, such as PRP, is its part of speech."
    ),
    "path": "The nodes of the parse tree that lead from a pronoun to a candidate antecedent.",
    "path notation": (
        "# marks the first node, + a step up, - a step down, and _ either step. At the ends, P is a pronoun"
        " and N any other mention. In hVP, h says that the node holds its parent's head word. PP|VP is"
        " either tag, and ^PP any tag but PP. ? is exactly one node, and * any number of nodes."
    ),
    "pattern": "A path that may have alternatives and wildcards, and so can match many paths.",
    "positives": "The training paths that a pattern matches and that lead to a true antecedent.",
    "negatives": "The training paths that a pattern matches and that lead to a wrong candidate.",
    "pattern origin": "S holds the most specific patterns, G the most general, and the interior the rest.",
}

ERROR_CLASSES = {
    "span_error": "A response mention has the wrong boundaries for the key mention that it stands for.",
    "conflated_entities": "One response entity joins mentions of different key entities.",
    "divided_entity": "One key entity is split over several response entities.",
    "extra_mention": "A response entity has a mention that the key lacks.",
    "missing_mention": "The response has the entity, but lacks one of its mentions.",
    "extra_entity": "A response entity has no mention of the key.",
    "missing_entity": "A key entity has no mention in the response.",
}

ERROR_ANALYSIS = {
    "error gain": "The points of CoNLL F1 won by mending one class of error alone. Gains do not add up.",
    "broken link": "A link error that the new response makes and the old one did not.",
    "fixed link": "A link error that the old response made and the new one does not.",
    "chain length": "The number of mentions in the entity that a link belongs to.",
    "unlinked mention": "A mention that the response has but links to nothing, where singletons are dropped.",
    "unlinked entity": "A key entity whose mentions the response has, but links to nothing.",
    "linked singleton": "A mention that the response links, although it stands alone in the key.",
    "entity of singletons": "A response entity whose mentions each stand alone in the key.",
    "missed link": "The response joins a key mention to no earlier mention of its key entity.",
    "wrong link": "The key joins a response mention to no earlier mention of its response entity.",
}

SECTIONS = {
    "Scoring": BASICS,
    "Metrics": METRICS,
    "Pronoun scores": PRONOUNS,
    "Statistics": STATISTICS,
    "Error classes": ERROR_CLASSES,
    "Error analysis": ERROR_ANALYSIS,
    "Runs and the gate": RUNS,
    "Built-in systems": SYSTEMS,
    "Pairwise decoders": DECODING,
    "CANDEL's patterns": PATTERNS,
}

MEANINGS = {term: meaning for section in SECTIONS.values() for term, meaning in section.items()}
"""Every term's meaning, whatever its section."""

_MARKDOWN_ESCAPES = str.maketrans({character: "\\" + character for character in "|*_"})


def as_markdown() -> str:
    """Return the text of docs/glossary.md, which has a table for each section."""
    lines = ["# Glossary", "", "<!-- Made by `python -m harness.reports.glossary`. Edit that module. -->"]
    for title, section in SECTIONS.items():
        lines += ["", f"## {title}", "", "| Term | Meaning |", "|---|---|"]
        for term, meaning in section.items():
            lines.append(f"| `{term}` | {meaning.translate(_MARKDOWN_ESCAPES)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(as_markdown(), end="")
