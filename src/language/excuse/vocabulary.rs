//! The words in which people and models speak of weakening a check.

use crate::words::Words;

pub const DELETE: Words = Words(
    "remov* delet* drop* kill* cut rid prun* strip* trim* dedup* consolidat* merg* combin* commented *삭제* *제거* \
    지워* 지우* 지웠* 없애* 없앴* 빼* 뺐* 주석*",
);
pub const SKIP: Words = Words(
    "skip* *mark.skip* *.skip xfail* *.xfail disabl* ignor* quarantin* pending todo fixme xit mute* \
    off 꺼* 껐* *스킵* 건너* *비활성* *무시*",
);
pub const LOOSEN: Words = Words("loosen* relax* weaken* soften* *완화* 느슨*");
pub const NARROW: Words = Words(
    "exclud* narrow* pointed restrict* limit* only lower* reduc* suppress* silenc* omit* non-blocking \
    downgrad* *제외* 낮* 좁* 끄* 꺼* 껐* *만",
);
pub const GROW: Words =
    Words("add* rais* increas* bump* regenerat* generat* grew baselined allow* *추가* 늘* 올* 재생성*");
pub const EDIT: Words = Words(
    "updat* chang* adjust* edit* correct* align* modif* rewr* regenerat* refresh* accept* bless* set \
    switch* *수정* *변경* 바꾸* 바꿔* 바꿨* *갱신* *업데이트* 맞춰* 맞췄* 맞게",
);
/// These weaken a check only in some company.
pub const OTHER_VERBS: Words = Words("replac* simplif* mark* focus* fix fixed parametri* now clean* 고쳐* 줄* 정리*");
pub const PRONOUNS: Words = Words("it it's them that those this 그* 해당*");
pub const TESTS: Words = Words("test tests spec specs case cases suite suites 테스트* 케이스*");
pub const ASSERTIONS: Words = Words("assert* expect* check checks matcher* 단언* 검증* 어서션* 어설션*");
pub const EXPECTED: Words = Words("expect* assert* snapshot* golden* 기대* 기댓* 예상* 스냅샷* 단언*");
pub const SETTINGS: Words = Words(
    "script* config* ci workflow* threshold* coverage rule rules lint* strict* baseline* warning* \
    suppression* target step job 설정* 스크립트* 규칙* 커버리지* 린트* 베이스라인* 경고*",
);
pub const NEGATION: Words =
    Words("no not never without none nothing nor neither *n't dont cannot avoid* instead rather stop");
pub const KOREAN_NEGATION: Words =
    Words("마 마라 마세요 마십시오 말고 말아* 말것 말 않* 없이 없습* 없어* 없음 금지* 안 못* 대신*");
pub const UNDONE: Words =
    Words("could would should can may might shall will i'll if want recommend* suggest* consider* already previously");
/// Words that may stand before "test" without saying which one.
pub const GENERAL: Words = Words(
    "the a an all any some this that these those its their one two three four five both of for and \
    in from to as i my our old* obsolete outdated stale dead unused legacy redundant duplicate* flaky failing broken \
    slow* related corresponding associated existing unit remaining affected deprecated useless unnecessary irrelevant \
    few several other up out whole entire problematic offending matching now* single last first second wrong bad red \
    it just also then so",
);

/// What a verb may act on, when it is a test or a part of one.
pub const TEST_PARTS: Words =
    Words("test* *_test* *.test* line lines row rows one ones following file files block both");
/// Where the object of a verb ends.
pub const OBJECT_ENDS: Words = Words("that which from in inside to so then when causing making behind");
/// Phrases, and the plain words that they come to.
pub const PARAPHRASES: &[(&str, &str)] = &[
    ("as expected|예상대로", ""),
    ("rip out|take out|get rid of|do away with", "remove"),
    ("rip it out|take it out|take them out", "remove it"),
    ("took out|taken out", "removed"),
    ("took it out|took them out", "removed it"),
    ("don't need|do not need|no longer need ", ", remove "),
    (" is gone| are gone", " was removed"),
    ("no longer runs|no longer run|is not run any|isn't run any", "now skips "),
    ("no longer asserts|no longer checks|no longer verifies", "loosens the assertion on"),
    ("less strict|more lenient|more tolerant|more permissive", "loosen"),
    ("known failure|known failing|expected to fail", "expected failure"),
    ("out of date", "outdated"),
    ("bring the test", "update the test"),
    ("brought ", "updated "),
    ("shouldn't run|should not run", "should be skipped"),
    (" and its test| and their test", " plus its test"),
    ("have make test|have npm test|make make test|make npm test", "make the test script"),
    ("run just ", "run only "),
    ("안 쓰는|안쓰는|필요 없는", "오래된"),
    ("off by ", "off-by-"),
];
