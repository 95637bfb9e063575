"""Verbs that the rules must know by name."""

from .words import listed

REPORTING_VERBS = listed(
    "say think believe argue claim propose recommend suggest require specify state mean ensure assume note "
    "expect indicate show report confirm decide agree conclude mandate guarantee hope feel acknowledge "
    "recognize recognise imply declare"
)
INFINITIVE_VERBS = listed(
    "aim plan intend need seek want try attempt choose decide agree propose hope promise"
)
PERMITTING_VERBS = listed("allow enable permit require encourage ask tell expect force help instruct advise")
# What follows these is not an object that "what" could stand for.
OBJECTLESS_VERBS = listed(
    "be have become remain seem appear look sound feel stay get go come do let make take give keep put help "
    "mean exist happen occur work fail tend continue start begin end turn consider leave bring tell place "
    "declare treat mark regard spend ask call find see know lie sit stand live die rise last weigh measure "
    "cost behave differ vary"
)
# Before a preposition these are far more often a past tense than a participle.
SELF_ACTING_VERBS = listed(
    "study work live die serve last move settle retire return graduate emigrate travel sail remain stay "
    "appear belong rule reign compete premiere"
)
PLACING_VERBS = listed(
    "be bear die live lie stand sit locate situate base headquarter hold store keep place install put find "
    "build found grow study work open bury host publish record make produce appear settle train educate "
    "begin start end rise meet nest breed mature age play house moor dock define specify document list have "
    "add mix discover describe discuss perform sell stay spend originate launch print teach marry"
) | {"take place"}
HUMAN_VERBS = listed(
    "found design build write compose invent discover direct paint lead chair head establish create develop "
    "publish operate sponsor produce manufacture maintain own marry teach train edit translate sponsor "
    "captain coach manage perform sing author approve start devise"
)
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
    "take place": ("happen",),
    "receive": ("get",),
    "lie": ("sit",),
    "operate": ("run",),
    "acquire": ("obtain",),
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
