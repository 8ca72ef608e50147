"""One small text in each format that is not JSON. The first file of each sample is the one to read."""

import corefio

CHAINS = {frozenset({(0, 1), (3, 3), (6, 6)}), frozenset({(3, 4), (8, 8)}), frozenset({(9, 9)})}
WORDS = ("Zoë", "Hart", "fed", "her", "🐈", ".", "She", "likes", "it", "today", ".")
RAW = "Zoë Hart fed her 🐈.\nShe likes it today.\n"
TOKENISED = "Zoë Hart fed her 🐈 .\nShe likes it today .\n"


def tabbed(text):
    return text.replace(" ", "\t").replace("~", " ")


_BRAT_SPANS = tabbed("""T1 Person~0~8 Zoë~Hart
T2 Person~13~16 her
T3 Animal~13~18 her~🐈
T4 Person~20~23 She
T5 Animal~30~32 it
T6 Mention~33~38 today
""")
_OFFSETS = ["0-3", "4-8", "9-12", "13-16", "17-19", "19-20", "21-24", "25-30", "31-33", "34-39", "39-40"]


def _webanno(header, cells):
    rows = [
        f"{1 + word // 6}-{1 + word % 6}\t{_OFFSETS[word]}\t{WORDS[word]}\t{tabbed(cell)}\t\n"
        for word, cell in enumerate(cells.split(","))
    ]
    first, second = (f"\n#Text={text}\n" for text in RAW.splitlines())
    return f"#FORMAT=WebAnno TSV 3.3\n{header}\n\n{first}{''.join(rows[:6])}{second}{''.join(rows[6:])}"


def _apf_mention(name, start, end, attributes='TYPE="NAM"', text="Zoë"):
    where = f'<charseq START="{start}" END="{end}">{text}</charseq>'
    parts = f"<extent>{where}</extent>\n<head>{where}</head>"
    return f'<entity_mention ID="{name}" {attributes}>\n{parts}\n</entity_mention>\n'


_NAME = _apf_mention("E1-1", 0, 2)
_PRONOUN = _apf_mention("E1-2", 13, 15, 'TYPE="PRO" ROLE="ORG" METONYMY_MENTION="TRUE"', "h&amp;r")
APF = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="cat.sgm" SOURCE="weblog" TYPE="text">
<document DOCID="cat">
<entity ID="E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
{_NAME}{_PRONOUN}</entity>
<relation ID="R1"/>
</document>
</source_file>
"""

SAMPLES = {
    "litbank": {
        "cat.ann": tabbed("""MENTION T1 0 0 0 1 Zoë~Hart PER PROP
MENTION T2 0 3 0 3 her PER PRON
MENTION T3 0 3 0 4 her~🐈 VEH NOM
MENTION T4 1 0 1 0 She PER PRON
MENTION T5 1 2 1 2 it VEH PRON
MENTION T6 1 3 1 3 today LOC NOM
COREF T1 Zoë-1
COREF T2 Zoë-1
COREF T3 cat-1
COREF T4 Zoë-1
COREF T5 cat-1
COP T6 T1
"""),
        "cat.txt": TOKENISED,
    },
    "brat equivalences": {
        "cat.ann": _BRAT_SPANS
        + "*\tCoreference T1 T2\n*\tCoreference T4 T2\n*\tCoreference T3 T5\nA1\tPlural T3\n",
        "cat.txt": RAW,
    },
    "brat relations": {
        "cat.ann": _BRAT_SPANS
        + "R1\tAnaphora Arg1:T2 Arg2:T1\nR2\tAnaphora Arg1:T4 Arg2:T2\nR3\tAnaphora Arg1:T5 Arg2:T3\n"
        + "R4\tBridging Arg1:T6 Arg2:T1\n#1\tAnnotatorNotes T1\tsure\n",
        "cat.txt": RAW,
    },
    "brat names": {
        "cat.ann": _BRAT_SPANS.replace("Person", "PRON_PER")
        + tabbed("T7 Zoë-1~0~8 Zoë~Hart\nT8 Zoë-1~13~16 her\nT9 Zoë-1~20~23 She\n")
        + tabbed("T10 cat-1~13~18 her~🐈\nT11 cat-1~30~32 it\nR1 appos~Arg1:T6~Arg2:T1\n"),
        "cat.txt": RAW,
    },
    "booknlp": {
        "cat.entities": tabbed("""COREF start_token end_token prop cat text
7 0 1 PROP PER Zoë~Hart
7 3 3 PRON PER her
2 3 4 NOM VEH her~🐈
7 6 6 PRON PER She
2 8 8 PRON VEH it
3 9 9 NOM LOC today
"""),
        "cat.tokens": tabbed(
            "paragraph_ID sentence_ID token_ID_within_document word byte_onset byte_offset\n"
        )
        + "".join(
            tabbed(f"0 {n // 6} {n} {word} {_OFFSETS[n].replace('-', ' ')}\n") for n, word in enumerate(WORDS)
        ),
    },
    "webanno chains": {
        "cat.tsv": _webanno(
            "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceType|referenceRelation",
            "*[1] *->1-1,*[1] *->1-1,_ _,*[1]|*[2] *->1-2|*->2-1,*[2] *->2-1,_ _,"
            "*[1] *->1-3,_ _,*[2] *->2-2,*[3] *->3-1,_ _",
        )
    },
    "webanno relations": {
        "cat.tsv": _webanno(
            "#T_SP=webanno.custom.Referent|entity\n#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent",
            "person[1] ana|bridge:other 1-4[2_1]|2-4[0_1],person[1] _ _,_ _ _,"
            "person[2]|animal[3] ana|ana 2-1[0_2]|2-3[0_3],animal[3] _ _,_ _ _,"
            "person _ _,_ _ _,animal _ _,* _ _,_ _ _",
        )
    },
    "crac": {"cat.txt": "Zoë|[e1 Hart|e1] fed her|[e1],[e2 🐈|e2] . She|[e1] likes it|[e2] today|[e3] .\n"},
    "muc": {
        "cat.sgml": """<DOC>
<DOCNO> cat </DOCNO>
<TXT><p>
<COREF ID="1" MIN="Hart">Zoë Hart</COREF> fed <COREF ID="3" MIN="🐈">\
<COREF ID="2" TYPE="IDENT" REF="4">her</COREF> 🐈</COREF>.
<COREF ID="4" REF="1">She</COREF> likes <COREF ID="5" REF="3">it</COREF> \
<COREF ID="6" STATUS="OPT">today</COREF>.
</TXT>
</DOC>
"""
    },
    "conll2012": {
        "cat.conll": """#begin document (cat); part 000
cat 0 0 Zoë NNP (TOP(S(NP* - - - Ann (PERSON* (ARG0* (0
cat 0 1 Hart NNP *) - - - Ann *) *) 0)
cat 0 2 fed VBD (VP* feed 01 1 Ann * (V*) -
cat 0 3 her PRP$ (NP* - - - Ann * (ARG1* (1|(0)
cat 0 4 🐈 NN *)) - - - Ann * *) 1)
cat 0 5 . . *)) - - - Ann * * -

cat 0 0 She PRP (TOP(S(NP*) - - - - * (0)
cat 0 1 likes VBZ (VP* like - - - * -
cat 0 2 it PRP (NP*) - - - - * (1)
cat 0 3 today NN (NP*)) - - - - (DATE) (2)
cat 0 4 . . *)) - - - - * -

#end document
"""
    },
    "conllu": {
        "cat.conllu": tabbed("""#~newdoc~id~=~cat
#~global.Entity~=~eid-etype-head-other
#~sent_id~=~a
#~speaker~=~Ann
1-2 ZoëHart _ _ _ _ _ _ _ _
1 Zoë Zoë PROPN NNP _ 3 nsubj _ Entity=(e1-person-1
2 Hart Hart PROPN NNP _ 1 flat _ Entity=e1)
3 fed feed VERB VBD _ 0 root _ _
4 her she PRON PRP$ _ 5 nmod:poss _ Entity=(e2[1/2]-animal-2)(e1-person-1)
5 🐈 🐈 NOUN NN _ 3 obj _ Entity=(e2[2/2]-animal-2)|SpaceAfter=No
6 . . PUNCT . _ 3 punct _ _

#~sent_id~=~b
0.1 _ _ _ _ _ _ _ 2:obl _
1 She she PRON PRP _ 2 nsubj _ Entity=(e1-person-1)
2 likes like VERB VBZ _ 0 root _ _
3 it it PRON PRP _ 2 obj _ Entity=(e2-animal-1)
4 today today NOUN NN _ 2 obl _ Entity=(e3-time-1)
5 . . PUNCT . _ 2 punct _ _

""")
    },
}
ALL_SAMPLES = SAMPLES | {"apf": {"cat.apf.xml": APF}}


def save(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def read_one(folder, files):
    (document,) = corefio.read(save(folder, files))
    return document


def edited(sample, old, new):
    """The sample's files, with the first place of `old` in each replaced."""
    files = ALL_SAMPLES[sample]
    assert any(old in text for text in files.values())
    return {name: text.replace(old, new, 1) for name, text in files.items()}


def chains(document):
    return {frozenset(mention.span for mention in entity) for entity in document.entities}


def quoted(document):
    return [[document.quote(*mention.span) for mention in entity] for entity in document.entities]
