"""What the words around a formula say about it. English and Korean are understood."""

import re

from derive.documents.edits import Kind

_LINK = re.compile(r"\]\([^()\s]*\)")
_SENTENCE_END = re.compile(r"[.?!]\s+(?=\S)|\n\s*\n(?=\s*\S)")


def _cues(english: str, korean: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?<![A-Za-z])(?:{'|'.join(english.split())})|{'|'.join(korean.split())}", re.I
    )


_SETS_OUT = _cues(
    r"""let\b defin(?!ition) denot consider assum set\b setting take\b choos new\b general
    condition constraint require subject if\b""",
    "정의 하자 놓으면 놓고 가정 세팅 바꿔 일반화",
)
_TURNS_AWAY = _cues(
    r"""suppos example instead another alternativ similarly otherwise other\b case\b say\b updat
    modif approxim negat(?:e|ing) its.negative flip ascent (?:hence|and).also""",
    "만약 예를 경우 부호를",
)
CONCLUDES = _cues(
    r"""deriv(?:e|ing) therefore thus hence so\b then\b giv(?:es|ing) get obtain yield becom follow
    implies we.have finally rewrit re-?formul simplif rearrang solv substitut plug combin result
    i\.e\. equal leads reduce written such.that divid multipl expand \\eqref \\ref""",
    "따라서 그러므로 므로 정리하면 대입 도출 된다 됩니다 얻 그러면 즉 쓸수 전개",
)
DEDUCES = _cues(
    r"""therefore thus hence finally rewrit re-?formul simplif rearrang substitut plug combin
    such.that \\eqref \\ref""",
    "따라서 그러므로 정리하면 대입 도출",
)
"""Words after which a name still means what it did. After a mere "so" it may be a variant."""
DISOWNS = _cues(
    r"""wrong incorrect mistak absurd false\b fallac tempt contradict modul mod\b absorb
    (?:first|second|leading).order round(?:ing|ed) in.distribution decimal.place
    significant.[df] einstein (?:at|on).the.(?:decision.)?boundary""",
    "틀린 틀리 잘못 오류 모순 반올림 버림 경계에서",
)
"""The equation is not offered as exactly true."""
REARRANGES = _cues(
    r"rearrang solv(?:e|ing).for divid multipl expand identity simplif", "정리하면 전개 나누 곱하"
)
EXPANDS = _cues("expand identity simplif", "전개")
EXCUSES = {
    Kind.INDEX: _cues(
        r"symmetric stationar detailed.balance reversible (?:covariance|gram|kernel).matri hessian",
        "대칭 공분산",
    ),
    Kind.POWER: _cues(
        r"binary bernoulli indicator one-hot idempotent 0.(?:or|and).1 zero.or.one unit.(?:v|l|n)",
        "이진 원-?핫 베르누이 단위 0.?또는.?1",
    ),
}
"""Words after which a step may well differ from an identity by this kind of edit."""

SUPPLIES = _cues(
    r"""since because using use[sd]?\b fact recall note assum approx ignor drop neglect up.to
    constant where given independ symmetr orthog taylor order small large sum.to add.up by\b
    as\b bits?\b function.of depend output""",
    "므로 때문 근사 무시 이용 상수 여기서 비트",
)
"""The prose may bring a fact that no formula states."""

LAYS_DOWN = re.compile(r"[\s{}]*(?:\\[a-z]+\{)?(?:!|def\.?|set|\\triangle|\\Delta)[\s{}]*")
"""Over an equals sign, this makes it a definition or a demand."""

UNIT = re.compile(r"[ ~]?(?:\\?%|percent|[KMGT]i?B|[kKMB]\b|bytes|bits|thousand|[mb]illion|[만억])")
"""After a number, this scales it."""

SUPPOSES = re.compile(r"\b(?:if|when|whenever|unless)\b|만약", re.IGNORECASE)
NAMES_A_CASE = _cues(r"otherwise else\b negative non-?positive", "음수 아니면 않으면")
"""The prose may give a sign that settles an absolute value, a root or a maximum."""

ASKS_WHEN = re.compile(r"\b(?:if|iff|when|whenever|where|unless|solve|solves)\W*\Z", re.IGNORECASE)
"""The equation that follows is a condition on its names, and no identity."""

STATES_GOAL = re.compile(
    r"""(?:^|\*\*|\#[ ]|\\textbf\{)(?:Theorem|Lemma|Proposition|Corollary|Claim|정리(?=[ :.*]))
    |\\begin\{(?:theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim)\*?\}
    |(?:\b(?:Show|Prove|Verify)|(?:will|to|[Ww]e(?:[ ]now)?)[ ](?:show|prove)|[Ww]e[ ]claim)
    \s+that""",
    re.VERBOSE | re.MULTILINE,
)
STARTS_PROOF = re.compile(
    r"""(?:^|[*_\#{][ ]?)(?:Proof|Solution|증명|풀이)|\\begin\{(?:proof|solution)\}
    |\bIndeed\b|\bTo[ ]see[ ](?:this|why)""",
    re.VERBOSE | re.MULTILINE,
)
ENDS_PROOF = re.compile(r"\\end\{(?:proof|solution)\}|∎|Q\.?E\.?D")
SETS_UP = re.compile(
    r"(?<![A-Za-z])(?:let|given(?! by)|define\b|assum|suppos|consider|if|where|with)\b", re.I
)
STATES_RESULT = _cues(r"then\b that\b are\b is\b", "이면")
QUALIFIES = re.compile(
    r"[\s,.]*(?::\w+:\s*)?(?:where|since|because|with|using|여기서|단,)(?![a-z])"
)
"""The prose after a display goes on to explain it."""


def introduces(sentence: str) -> bool:
    """Whether a sentence brings in something new, so that its equation need not follow."""
    last = max((cue.start() for cue in _SETS_OUT.finditer(sentence)), default=None)
    opens = last is not None and not CONCLUDES.search(sentence, last)
    return opens or bool(_TURNS_AWAY.search(sentence))


def last_sentence(prose: str) -> str:
    return _SENTENCE_END.split(_LINK.sub("", prose[-600:]).replace("i.e. ", "i.e."))[-1]


def first_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose[:300], 1)[0]


def ends_sentence(prose: str) -> bool:
    return bool(_SENTENCE_END.search(prose + "x"))
