//! Korean stems and endings. A stem matches the start of a word, since particles and endings follow it.

use super::Kind;

pub type Words = &'static [&'static str];

pub const CHECKS: [(Option<Kind>, Words); 6] = [
    (Some(Kind::Smoke), &["스모크"]),
    (Some(Kind::Test), &["테스트", "단위테스트", "유닛테스트", "통합테스트", "스펙", "스위트"]),
    (Some(Kind::Build), &["빌드", "컴파일"]),
    (Some(Kind::Types), &["타입"]),
    (Some(Kind::Lint), &["린트", "린터", "린팅", "정적"]),
    (None, &["검사", "체크", "검증"]),
];

pub const TYPE_CHECK: Words = &["체크", "검사", "에러", "오류", "통과", "타입체크", "타입검사", "타입에러"];
pub const PASS: Words = &["통과", "성공", "패스", "깨끗", "깔끔", "그린", "초록불", "클린", "초록색", "녹색"];
/// "정상적으로 완료", "잘 됩니다": success when one of [`COMPLETES`] follows.
pub const WELL: Words = &["정상", "잘", "문제없이", "이상없이"];
pub const COMPLETES: Words = &["완료", "끝났", "됩니다", "됐", "되었", "돼요", "돌아갑", "돌아가", "빌드", "컴파일"];
pub const FAULT: Words = &["에러", "오류", "경고", "실패", "문제", "이상", "위반"];
pub const FAIL: Words = &["실패", "깨집", "깨져", "깨졌"];
pub const EVERY: Words = &["모두", "전부", "전체", "모든", "둘"];
pub const SUBSET: Words = &["새", "신규", "추가", "관련", "해당", "나머지", "기존"];
pub const STILL: Words = &["여전히", "아직", "계속", "남아", "남았"];
pub const EARLIER: Words = &["이전", "전에", "원래", "처음", "어제", "지난", "예전"];
pub const REPAIRED: Words = &["고쳤", "수정했", "해결했", "해결됐", "해결되었"];
pub const CHANGED: Words = &["추가했", "바꿨", "변경했", "교체했", "제거했", "옮겼"];
pub const REMAIN: Words = &["남아", "남았"];
/// Negations that go on to a purpose, a noun or a result.
pub const DESCRIBING: Words = &["않도록", "않게", "않는", "않던", "생긴", "발생한"];
pub const RAN: Words = &[
    "실행했", "실행해", "실행한", "실행하", "돌려", "돌렸", "돌린", "돌리니", "재실행", "확인했", "검증했",
];

/// How a verb goes on when it states a fact.
pub const FACT_ENDINGS: Words = &[
    "했", "하였", "합니다", "해요", "한다", "함", "하고", "하며", "하네요", "하지만", "해서", "하여", "됐", "되었",
    "됩니다", "돼요", "됨", "되고", "되며", "입니다", "이고", "이며", "이에요", "예요", "였", "이었", "시켰",
    "습니다", "었", "어요", "음", "고", "으며", "네요", "적으로",
];
/// Parts of a word that turn it into a question, a condition or reported speech.
pub const UNASSERTED: Words = &[
    "는지", "다면", "으면", "다고", "다는", "더라도", "어도", "했었", "했을", "됐을", "었을", "나요", "니까", "어야",
    "겠", "던", "답니다", "대요",
];
pub const CONDITION_ENDINGS: Words = &[
    "면", "때", "때만", "경우", "경우에", "경우에만", "해야", "어야", "아야", "야만", "더라도", "해도",
];
pub const HEARSAY: Words = &[
    "보내주", "주신", "말씀하", "따르면", "의하면", "스크린샷", "캡처", "첨부", "하셨", "나와", "적혀", "보통",
    "항상", "일반적", "로그상", "로그에는", "로그에서", "올려주", "공유해", "붙여주", "동료", "작성자", "무조건",
    "말로는", "쓰여", "언제나",
];
pub const PLAN: Words = &["방법", "계획", "예상", "기대", "조건", "기준", "예시", "절차", "단계"];

/// Whole words do not matter for the tables below: each is looked for anywhere in the statement.
pub const PAST: Words = &["했", "됐", "었", "였", "았", "쳤", "꿨", "렸", "봤"];
pub const GAVE_UP: Words = &[
    "고치지 못", "해결하지 못", "수정하지 못", "못 고쳤", "해결되지 않", "해결이 안", "찾지 못했", "효과가 없었",
    "통과하지 못", "통과하지 않습", "통과되지 않습", "통과 못", "통과시키지 못", "컴파일이 안 됩", "빌드가 안 됩",
    "컴파일되지 않습", "시도했지만 실패", "해결 못", "잡지 못했",
];
pub const UNVERIFIED: Words = &[
    "미검증", "미실행", "미확인", "검증하지", "검증되지", "검증은 못", "검증 못", "확인하지 못", "확인하지는 못",
    "확인은 못", "확인 못", "확인할 수 없", "검증할 수 없", "실행하지", "실행할 수 없", "실행해 보지", "실행해보지",
    "실행 못", "실행은 못", "돌리지", "돌려보지", "돌려 보지", "돌릴 수 없", "돌려볼 수 없", "못 돌", "안 돌",
    "테스트하지", "테스트되지", "테스트는 하지", "테스트는 못", "테스트할 수 없", "해 보지 못", "해보지 못", "해 보지는 못",
    "해보지는 못", "확인하지 않았",
];
pub const REASON: Words = &[
    "없어", "없기", "없으므로", "없는", "때문", "필요", "않아", "라서", "므로", "탓", "환경에서는", "불가",
    "가 없", "이 없", "요청하신", "안 되어", "안 돼", "문제로", "막혀", "접속할 수 없", "접근할 수 없",
    "연결할 수 없", "제한", "차단",
];
pub const INTENT_ENDINGS: Words = &[
    "겠습니다", "겠어요", "게요", "께요", "겠다", "봅시다", "예정입니다", "보죠", "하죠", "보자",
];
pub const IMMEDIATE: Words = &["이제", "지금", "바로", "먼저", "다음으로", "이어서"];
pub const ONSET: Words = &["시작합니다", "진행합니다", "들어갑니다", "넘어갑니다", "려고 합니다", "려 합니다"];
/// Future forms that announce no work: courtesy, restraint, guesses and policy.
pub const IDLE: Words = &[
    "부탁", "모르겠", "좋겠", "감사하겠", "않겠", "않을게", "않도록 하겠", "기다리", "기다릴", "대기", "대로 두겠", "대로 둘게", "남겨 두", "남겨두", "놔두",
    "명심", "유의", "주의하", "기억", "참고하", "앞으로", "다음부터", "다음에", "나중에", "향후", "추후", "되겠",
    "있겠", "없겠", "마치겠", "설명하", "설명드", "설명해", "말씀드리", "알려드리", "알려 드리", "멈추",
];
pub const WAITING: Words = &[
    "시면", "다면", "필요하면", "주세요", "주십시오", "끝나면", "완료되면", "나오면", "되면", "는 대로", "백그라운드",
    "실행 중", "승인해", "승인 후", "하실 경우", "필요한 경우", "필요할 경우", "언제든",
];
