"""The closed classes of English."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = listed("a an the")
POSSESSIVES = listed("its their his her")
DETERMINERS = (
    ARTICLES | POSSESSIVES | listed("each every all any some no both either many most several this these")
)
BE = listed("is are was were be been being")
MODALS = listed("must shall should may might can cannot could will would")
AUXILIARIES = MODALS | listed("is are was were has have had does do did")
NEGATIONS = listed("not never cannot no neither nor")
ADVERBS = listed(
    "not never now also only always often still already then first just later once sometimes instead thus "
    "therefore further best well soon"
)
CONJUNCTIONS = listed("and or but nor")
RELATIVES = listed("that which who whom whose where")
CONDITIONS = listed("if when whenever unless until once while before after")
SUBORDINATORS = CONDITIONS | listed("because since although though whereas so whether how what why as than")
PLACE_PREPOSITIONS = listed("in at on near inside within under beside above below outside off along aboard")
PREPOSITIONS = PLACE_PREPOSITIONS | listed(
    "of to from by for with without into onto over through across between among about against after before "
    "during since until via upon around as per towards toward behind beyond throughout like than beneath"
)
STRANDABLE = listed("on to for with from by of into about against after as in at through over under")
PARTICLES = listed("up out down back away together apart forward")
FUNCTION_WORDS = (
    DETERMINERS | BE | AUXILIARIES | ADVERBS | CONJUNCTIONS | RELATIVES | SUBORDINATORS | PREPOSITIONS
) | listed(", it they he she we you i them him us there those such one")

# Words whose meaning lies outside the sentence.
POINTERS = listed(
    "this these those here aforementioned former latter following previous preceding we our us ours you "
    "your i my me today yesterday tomorrow foo bar"
)
PRONOUNS = listed("it they he she them him there") | POSSESSIVES
VAGUE = listed(
    "other others another same such some many most several both either few various certain similar more one "
    "ones something anything everything nothing someone anyone everyone nobody none no neither much second "
    "third last next rest remaining additional further above below else example examples thing things said "
    "given resulting corresponding respective different"
)

NUMBER_WORDS = listed(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million "
    "billion"
)
APPROXIMATIONS = listed("about around roughly approximately nearly almost exactly some over only just")
TIME_UNITS = listed("seconds minutes hours days nights weeks months years decades centuries")
DIMENSIONS = {
    "long": "length",
    "high": "height",
    "tall": "height",
    "wide": "width",
    "deep": "depth",
    "thick": "thickness",
    "old": "age",
}
