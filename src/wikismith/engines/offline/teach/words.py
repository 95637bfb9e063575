"""The closed classes of English, and the few open ones that the rules must know."""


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
    "other others another same such some many most several both either few various certain similar more "
    "one ones something anything everything nothing someone anyone everyone nobody none no neither much "
    "second third last next rest remaining additional further above below else example examples thing "
    "things said given resulting corresponding respective different"
)
DOCUMENT_NOUNS = listed(
    "document proposal specification spec standard article paper report policy guide essay"
)

REPORTING_VERBS = listed(
    "say think believe argue claim propose recommend suggest require specify state mean ensure assume note "
    "expect indicate show report confirm decide agree conclude mandate guarantee hope feel acknowledge "
    "recognize recognise imply declare"
)
OPINION_VERBS = listed("say think believe argue claim feel")
INFINITIVE_VERBS = listed(
    "aim plan intend need seek want try attempt choose decide agree propose hope promise"
)
PERMITTING_VERBS = listed("allow enable permit require encourage ask tell expect force help instruct advise")
# What follows these is not an object that "what" could stand for.
OBJECTLESS_VERBS = listed(
    "be become remain seem appear look sound feel stay get go come do let make take give keep put help "
    "mean exist happen occur work fail tend continue start begin end turn consider leave bring tell "
    "ask call find see know lie sit stand live die rise last weigh measure cost behave differ vary"
)
PLACING_VERBS = listed(
    "be bear die live lie stand sit locate situate base headquarter hold store keep place install put find "
    "build found grow study work open bury host publish record make produce appear settle train educate "
    "begin start end rise meet nest breed mature age play house moor dock define specify document list"
)
HUMAN_VERBS = listed(
    "found design build write compose invent discover direct paint lead chair head establish create develop "
    "maintain own marry teach train edit translate sponsor captain coach manage perform sing author approve"
)
PERSON_NOUNS = listed(
    "person people man woman author writer poet painter composer singer actor actress director producer "
    "engineer architect designer founder president chair chairman mayor governor king queen captain "
    "manager leader head chief executive officer editor teacher professor doctor member maintainer user "
    "developer owner inventor astronomer explorer sculptor player coach keeper father mother son daughter "
    "wife husband brother sister spouse parent child sponsor delegate secretary minister curator "
    "contributor voter candidate administrator nobleman filmmaker photographer philosopher attendee"
)
PLACE_NOUNS = listed(
    "place town city village country island isle region county province state district port harbour "
    "harbor valley bay mountain mount hill lake river coast capital street square park headquarters"
)
NUMBER_WORDS = listed(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion"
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
DOERS = {
    "found": "founder",
    "design": "designer",
    "build": "builder",
    "write": "author",
    "compose": "composer",
    "invent": "inventor",
    "discover": "discoverer",
    "direct": "director",
    "lead": "leader",
    "create": "creator",
    "develop": "developer",
    "maintain": "maintainer",
    "own": "owner",
    "operate": "operator",
    "publish": "publisher",
    "produce": "producer",
    "manufacture": "manufacturer",
    "sponsor": "sponsor",
    "manage": "manager",
    "edit": "editor",
    "translate": "translator",
}
# Only those that hold in every common sense of the verb.
SYNONYMS = {
    "found": ("establish", "set up"),
    "build": ("construct",),
    "construct": ("build",),
    "contain": ("hold", "include"),
    "propose": ("suggest",),
    "suggest": ("propose",),
    "recommend": ("advise",),
    "provide": ("offer", "supply"),
    "offer": ("provide",),
    "allow": ("permit",),
    "permit": ("allow",),
    "specify": ("define",),
    "define": ("specify",),
    "describe": ("outline",),
    "manufacture": ("make", "produce"),
    "begin": ("start",),
    "buy": ("purchase",),
    "purchase": ("buy",),
    "invent": ("devise", "create"),
    "complete": ("finish",),
    "finish": ("complete",),
    "locate": ("situate",),
    "situate": ("locate",),
    "headquarter": ("base",),
    "live": ("reside",),
    "depend": ("rely",),
    "rely": ("depend",),
    "choose": ("select", "pick"),
    "select": ("choose",),
    "store": ("keep",),
    "supersede": ("replace",),
    "ignore": ("disregard",),
    "compose": ("write",),
    "discover": ("find",),
    "think": ("believe",),
    "believe": ("think",),
    "verify": ("check",),
    "display": ("show",),
    "remain": ("stay",),
    "occur": ("happen",),
    "aim": ("seek",),
    "plan": ("intend",),
    "attempt": ("try",),
    "modify": ("change",),
    "obtain": ("get",),
}
