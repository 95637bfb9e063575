"""Closed classes of English words that the rules share."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = words("is are was were be been being remains remain")
PAST = words("was were had")
# They put a state in the past, or an event at some time other than the document's.
EARLIER = words(
    "formerly previously originally initially once then later subsequently eventually briefly first"
)
AUXILIARIES = BE | EARLIER | words("has have had no_longer")
PREPOSITIONS = words(
    """about above across after against along alongside among around as at before behind below between
    beyond by despite during except for from in inside instead into like near of off on onto outside over
    per rather since than through throughout to toward towards under until upon via with within without"""
)
CONJUNCTIONS = words(
    "and but or because while whereas although though when where so that which who whose if unless"
)
DETERMINERS = words("a an the its their our his her my your this these those each every some any all both no")

# They change nothing about who did what, so the outline leaves them out.
FILLERS = words(
    """now currently presently today still also already just recently newly officially formally successfully
    finally fully entirely completely mainly mostly primarily largely heavily jointly wholly unanimously
    duly again actually indeed itself however meanwhile therefore thus moreover furthermore additionally
    nowadays yesterday immediately exclusively directly internally solely permanently narrowly overnight
    henceforth"""
)

# What follows one of these is denied, supposed, wished for or only somebody's word.
HEDGES = words(
    """not never no neither nor none nobody cannot if unless whether would could should might may will shall
    must can ought suppose supposing supposedly imagine assume assuming assumed pretend hypothetically plan
    plans planned planning hope hopes hoped hoping expect expects expected intend intends intended want
    wants wanted wish wishes propose proposes proposed proposing recommend recommends recommended suggest
    suggests suggested believe believes believed belief think thinks thought feel feels felt say says said
    saying told tells claim claims claimed argue argues argued insist insists insisted allege alleges
    alleged allegedly rumour rumours rumoured rumor rumors rumored reportedly according speculate speculates
    speculation predict predicts predicted deny denies denied doubt doubts doubted doubtful false falsely
    wrongly mistakenly untrue myth perhaps maybe possibly probably possible likely unlikely apparently
    presumably seems seem appears appear example e.g considering consider considers wonder wonders wondered
    asked asks ask heard guess opinion suspect suspects ensure verify check let ideally hopefully almost
    nearly soon tomorrow unconfirmed unclear fear fears feared reckon reckons recall recalls bet
    favours favors aims dreams imagines urges demands"""
)

# A capital on one of these only opens a sentence.
NEVER_NAMES = (
    AUXILIARIES
    | PREPOSITIONS
    | CONJUNCTIONS
    | DETERMINERS
    | FILLERS
    | HEDGES
    | words(
        """i we you he she it they there here what why how one two three many most much more few several
        other another such either everyone everybody everything anyone someone something nothing do does did
        yes note please last next former current ex following given using being having members people staff
        thanks effective starting beginning earlier otherwise even only yet sometimes often welcome meet see
        leadership ownership voters shareholders delegates
        speaking
        monday tuesday wednesday thursday friday saturday sunday"""
    )
)

# "The Billing service" is Billing, and "the billing service" is a name of sorts.
KINDS = words(
    """service system app application platform database server cluster pipeline project team library
    framework tool backend frontend website site module component engine package"""
)
