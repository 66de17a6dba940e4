"""The words that the rules know: those that claim nothing, and those that claim something to be checked."""

from lsrl.teach.review import lexicon
from lsrl.teach.review.passage import Passage
from lsrl.teach.review.tokens import Token

_PLAIN = """
i we you they he she me us them their your our his her my one ones someone somebody something anyone person
people thing things these those there here what who whose whom which when where while if then than how so and
but because since though although however therefore thus hence also too just really very pretty quite fairly
kind sort bit little lot much many some any both either such own about over under into onto out up down off
after before between through during around across along within against like been being am were do does did
done doing has have had having get gets got getting gotten go goes going went gone come comes came take takes
took give gives gave given put use uses used using say says said see sees tell tells told show shows showed
mean means meaning think thought know knowing look looks looking seem seems appear appears suggest suggests
will would should could can may might must maybe probably likely perhaps possibly supposed yes well ok okay
um uh lol tbh ish basically actually honestly overall generally usually typically normally mostly often tend
tends tended roughly approximately nearly almost close near according based plug plugged plugging value values
unit units case cases data point points dot dots graph plot scatterplot linear least squares fit best x y hat
equal equals plus minus times again now still even only already next single additional extra added further
general direction form strength sometimes ok guys kids student students
thousands millions outdoors
context answer question words other else way time first end ends turn turns work works per vs
"""
PLAIN = frozenset(_PLAIN.split()) | lexicon.SMALL_WORDS
_READ = "|".join(
    [
        *(lexicon.UP, lexicon.DOWN, lexicon.MORE, lexicon.LESS, lexicon.ADJECTIVES, lexicon.PREDICTED),
        *(lexicon.VARIATION, lexicon.EXPLAINED, lexicon.ACTUAL, lexicon.MODEL, *lexicon.OFTEN_MISSPELT),
        "slope|r|r2|above|below|away|error*|miss*|range|population|sure|confiden*|standard|deviation",
        "wrong|differ*|deviat*|apart|distance|far|gap|relat*|normal|captur*",
    ]
)


def is_plain(token: Token) -> bool:
    return token.word in PLAIN or not token.symbol.isalpha()


def strange_words(passage: Passage, within: range) -> list[int]:
    """Those that mean nothing to the rules. A few are to be expected, since they name the cases."""
    read = {hit.at for hit in passage.find(_READ, within=within)}
    tokens = [(at, passage.tokens[at]) for at in within if at not in read]
    return [
        at
        for at, token in tokens
        if token.symbol.isalpha() and token.symbol.islower() and token.variable is None
        if token.word not in PLAIN and not token.unit
    ]
