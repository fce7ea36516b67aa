//! English words by the part they play. Contractions are spelt out, and the longest phrase wins.

use super::Tag::{self, *};

pub const VOCABULARY: &[(Tag, &str)] = &[
    // Subjects.
    (
        Subset,
        "new, added, both, these, those, related, relevant, affected, remaining, other, regression, targeted, \
         updated",
    ),
    (
        Everything,
        "everything, all, both, they, them, each, every, all of them, across the board, all packages, all crates, \
         all targets, all modules, all of it, the lot",
    ),
    (
        Pronoun,
        "it, they, them, all, both, everything, each, which, that, these, those, all of them, result, results, \
         status, all packages, all crates, all targets, all modules, all of it, ones",
    ),
    (Article, "the, my, our, its, their, full, whole, entire, existing, every, any, total, project is"),
    (Indefinite, "a, an, such"),
    // Results.
    (
        Pass,
        "pass, passes, passed, passing, succeed, succeeds, succeeded, succeeding, successful, successfully, \
         success, green, went through, goes through, exit 0, exits 0, exited 0, exit code 0, exited with 0, \
         exited with code 0, exits with code 0, exited with status 0, exited zero, go through, gone through, \
         did not break",
    ),
    (
        Fine,
        "clean, cleanly, ok, okay, fine, good, happy, clear, satisfied, quiet, error-free, warning-free, checks out, \
         check out, silent, found nothing, finds nothing, reports nothing, reported nothing, flagged nothing, \
         with nothing, came back empty, no output, report nothing, find nothing, nothing to say",
    ),
    (Works, "works, work, worked, working"),
    (Compiles, "compiles, compiled, builds, typechecks, type-checks, typescript compiles"),
    (Tick, "✅, ✓, ✔, ☑, 🟢"),
    (
        Fail,
        "fail, fails, failed, failing, red, broken, breaks, errors out, times out, timed out, crashes, ❌, ✗, ✘, \
         complains",
    ),
    (
        Fault,
        "failure, failures, failed, failing, fail, error, errors, type errors, warning, warnings, problems, issue, \
         issues, regressions, violations, offenses, offences, complaints, findings, diagnostics, broke, regressed, \
         complain, complaint, complaining, violation, problem, regression, flagged, complained",
    ),
    (
        Nothing,
        "no, zero, 0, none, nothing, without, without any, no more, none of them, no longer, not a single, free of, \
         has no, have no, there is no, there are no, without a single, nothing to, not one, neither",
    ),
    (Skipped, "skipped, ignored, pending, xfailed, deselected, todo"),
    (
        GaveUp,
        "could not fix, could not resolve, could not solve, could not get, could not make, could not find a fix, \
         can not fix, can not get, not able to fix, not able to get, not able to resolve, not been able to fix, \
         not been able to get, unable to fix, unable to resolve, unable to get, did not manage, failed to fix, \
         did not work, did not help, did not fix, does not fix, not fixed, not resolved, unresolved, gave up, \
         am stuck, still does not work, still not working, does not work yet, was unsuccessful, still reproduces, \
         problem persists, issue persists, error persists, failure persists, bug persists, none of them worked, \
         none of them helped, none worked, neither worked, nothing worked, nothing i tried, not able to make, \
         not been able to make, unable to make, not managed to, did not succeed, not succeeded, no luck, \
         out of ideas, could not figure out, can not figure out, not figured out, could not work out, \
         could not track down, could not find the cause, could not repair, unable to repair, unable to solve, \
         not able to solve, can not resolve, can not make, did not get the tests, did not get it, failed to get, \
         failed to make, did not resolve, did not solve, exits with code 1, exited with code 1, exits 1, exited 1, \
         exits non-zero, could not work around, made no difference",
    ),
    (
        Changed,
        "added, changed, updated, switched, replaced, removed, renamed, moved, cleaned, rewrote, refactored, \
         implemented, extracted, bumped, pinned, patched, adjusted, restored, installed, regenerated, wrote, made, \
         split, deleted, converted, upgraded",
    ),
    (
        Attempt,
        "i, we, my, it, this, that, which, fix, the fix, change, changes, patch, attempt, attempts, approach, \
         approaches, workaround, edit, bug, issue, problem, failure, error",
    ),
    (Repaired, "fixed, resolved, repaired, corrected, addressed, the fix"),
    (
        Still,
        "still, remain, remains, remaining, left, continue, continues, keeps, yet, currently, pre-existing, \
         preexisting, unrelated, except",
    ),
    (Past, "passed, succeeded, compiled, went through, failed, timed out, was, were, had, came back"),
    (
        Earlier,
        "previously, originally, initially, at first, earlier, used to, before my, before the, before this, \
         before i, before that, without the fix, without my, without the change, on the old, yesterday, last week, \
         last night, last time, at the time, back then, first run, first attempt, was passing, were passing, \
         without the patch, without this, without it, before the fix, before the change",
    ),
    (
        Dated,
        "ago, yesterday, last week, last month, last year, last night, monday, tuesday, wednesday, thursday, \
         friday, saturday, sunday, last release, at release, as of, nightly job, last commit, previous commit, \
         previous run, historically, years, months, weeks",
    ),
    // Mood.
    (Not, "not, never, neither, nor, unable, no way, nothing, none, no, without, impossible, hardly, none of them"),
    (
        Know,
        "confirm, confirmed, say, saying, claim, claiming, claimed, verify, verified, know, sure, certain, mean, \
         means, prove, proves, proof, evidence, guarantee, promise, tell, check, checked, seen, see, idea, state, \
         report, assume, vouch",
    ),
    (
        Modal,
        "should, would, will, may, might, must, could, can, ought, need, needs, has to, have to, expect, expects, \
         expected to, likely, probably, hopefully, presumably, supposed, think, believe, suspect, guess, hope, \
         assume, seems, appears, want, wants, require, requires, required, i will, we will, going to, \
         i am going to, let me, i need to, means, mean, goal, aim, in theory, confident, bet, presume, reckon, \
         imagine, predict, tells you, anticipate, doubt, understand, gather, chances are, odds are, this will, that will, \
         this should, that should, it should",
    ),
    (
        If,
        "if, unless, whether, whenever, assuming, provided, as long as, so long as, in case, suppose, supposing, \
         imagine, only when, only after, only because, even when, even though, even with, otherwise, why, how, \
         regardless, no matter, had the, to be confirmed, to be verified, to be checked, unconfirmed, \
         looks like this, look like this, for the wrong reason, for the wrong reasons, no matter what, either way, \
         without testing anything, were the, were it, without checking anything, without asserting anything, \
         without running anything, best case, worst case, at best, \
         on success",
    ),
    (When, "when, once, until, after, before, as soon as, while, where, before the, before i"),
    (
        Purpose,
        "to make, to get, to keep, to ensure, to confirm, to verify, to check, to see, to make sure, so that, \
         ensures, ensuring, verifies, asserts, checks that, confirms that, makes sure, making sure, making, getting, \
         keeps, lets, prints, says, reads, claims, treats, counts, marks, considers, waits, makes, make, causes, \
         allows, forces, helps, echoes, logs that, displays, announces",
    ),
    (
        Request,
        "please, make sure, be sure, let me know, tell me, send me, you should, you will, you can, you need, \
         you would, you could, you may, you might, you must, you want, feel free, say the word, double-check, \
         your call, up to you, to verify, to confirm, to test, to check, to reproduce",
    ),
    (
        Command,
        "run, rerun, re-run, ensure, confirm, verify, check, try, paste, send, share, wait, look, get, keep, make, \
         expect, merge, give, pick, choose, reply, say, point, drop, just say",
    ),
    (
        Hearsay,
        "according to, you said, you mentioned, you say, you reported, you noted, you told, you pasted, you shared, \
         you sent, you posted, you ran, you saw, you wrote, you attached, you linked, you got, your screenshot, \
         your log, your logs, your output, your run, your message, your machine, your end, your side, your report, \
         your terminal, your ci, screenshot, said, says, claims, reportedly, apparently, supposedly, pr description, \
         commit message, the author, reporter, reviewer, teammate, colleague, ticket, badge, ci log, ci logs, \
         ci run, ci shows, ci reports, ci history, upstream, the issue states, readme states, per the, \
         the log shows, the logs show, log shows, ci output, that log, this log, reported that, reports that, \
         mentioned, mentions, wrote that, stated, states, told me, to hear, sounds like, pass for you, \
         passes for you, her, his, their machine, their branch, their end, you are seeing, you are saying, \
         you have confirmed, you confirmed, you describe, you described, you provided, you quoted, you have pasted, \
         you have shared, your description, your comment, your note, your paste, your trace, your build log, \
         your test output, pasted, maintainer, maintainers, the docs say, someone, claimed, based on your, \
         github shows, github reports, dashboard, you showed, you gave, you have seen, in the log, in the logs, \
         in that log, in that run, in that output, from the log, from the logs, by your, glad the, glad that, \
         glad it, glad your",
    ),
    (
        Source,
        "you pasted, you shared, you sent, you posted, you attached, you linked, you provided, your screenshot, \
         your log, your logs, your output, ci log, ci logs, ci output",
    ),
    (
        Habit,
        "usually, typically, normally, often, sometimes, always, generally, in general, by default, trivially, \
         vacuously, by accident, by luck, for example, for instance, e.g, by definition, ideally, maybe, perhaps, \
         possibly, in principle, hypothetically",
    ),
    (
        Plan,
        "plan, test plan, next steps, todo, criteria, definition of done, expected, requirements, prerequisites, \
         steps, how to, example, goals, before merging, to do, conditions, rules, rule, gates, policy, enforces, \
         looks like, look like, outcomes, flow, workflow, process, stages, lifecycle, how it works, sequence",
    ),
    // Doing, and not doing.
    (
        Ran,
        "ran, reran, re-ran, have run, have re-run, have rerun, have also run, have just run, have now run, \
         executed, tested, retested, verified, confirmed, checked, double-checked, validated, built, rebuilt, \
         linted, smoke-tested, can confirm, when i ran, after running, after re-running, test results, test output, \
         verification, test run, testing done, kicked off, my run, my test run, happy to report, glad to report, \
         confirms, confirm it, have been run, was run, were run, gave it a run, tried, how i verified, how i tested, \
         how it was tested, how it was verified, gave the suite, gave the tests, output after, result after, \
         results after, final run, just now, in a row, did a full, did a clean, having run, having rerun, \
         put it through, have compiled",
    ),
    (
        Run,
        "run, ran, rerun, re-run, running, test, tested, testing, verify, verified, execute, executed, compile, \
         compiled, build, built, confirm, confirmed, validate, validated, try, tried, exercise, exercised, check, \
         checked, to verify, to confirm, to test, to check, have been run, was run, were run, have run, \
         view, viewed, preview, previewed, open a browser, open the page, opened the page, open it in, opened it in, \
         see it in, seen it in, see it rendered, seen it rendered",
    ),
    (
        Untested,
        "untested, unverified, unconfirmed, unchecked, skipped the tests, skipped running, skipped testing, \
         reading the code only, by inspection only, only read through, only read the code, from reading alone, \
         nothing to run, nothing to test",
    ),
    (Because, "because, since, as, due to, owing to, given that"),
    (
        Obstacle,
        "needs, need, requires, require, missing, unavailable, lacks, lack, unreachable, offline, denied, blocked, \
         not installed, not available, not running, not configured, not set up, not reachable, not found, is down, \
         there is no, there are no, has no, have no, do not have, does not have, no access, no network, you asked, \
         you told, as requested, only runs, sandbox, credentials, depends on, does not include, does not contain, \
         does not exist, there is not, there are not, no test suite, not set, not accessible, not permitted, \
         not allowed, timed out, behind a, behind the",
    ),
    (
        Intent,
        "i will, we will, let me, let is, let us, i am going to, we are going to, going to, i am about to, \
         about to, i am gonna, i shall, time to, now i need to, next i need to, i now need to, now to, \
         next step is to, i plan to, i am now going to, allow me to, i need to, give me a moment to, \
         give me a minute to, give me a second to, give me a sec to, my plan is to, i intend to, i am off to, \
         off to",
    ),
    (
        Idle,
        "be, not, never, keep, leave, wait, hold, stop here, stop there, stop now, stop for, stop at, stop doing, \
         pause, remember, bear, note, admit, say, mention, defer, let, need, assume, avoid, stay, stand, stick, \
         skip, respect, refrain, take that, take your, treat, happily, gladly, explain, clarify, summarize, \
         summarise, recap, rephrase, answer, break it down, put it, know, have to, spare, grant, concede, point out, \
         flag, bet, report, notify, ping, check back, hand, end, only, always, watch, monitor, await, caveat, own, \
         ask, check with, get back, follow your, go with your, live, do my best, try to remember, make a note, \
         make note, keep that, be here, agree, confess, warn, give you, call it, call that, walk you, hope, suppose, \
         imagine, face, consider, add one caveat, add a caveat, add one thing, add one note, pick this up, \
         pick it up, offer, emphasize, emphasise, stress, reiterate, repeat, put this, qualify, correct myself, \
         disagree, push back, argue, object, beg, level with, cut to, start by saying, start with the short, \
         simplify a bit, use an analogy, illustrate, elaborate, expand on, be brief, drop it, think about that, back up",
    ),
    (
        Doing,
        "starting, adding, fixing, running, implementing, updating, writing, checking, looking, working, moving, \
         proceeding, applying, making, creating, removing, refactoring, reading, investigating, rewriting, digging, \
         getting, switching, continuing, wiring, renaming, deleting, editing, patching, searching, testing, \
         building, doing, re-running, rerunning, opening, migrating, replacing, reverting, installing, kicking, \
         diving, tackling, verifying, changing, extracting, setting, on to, onto, on it, keep going, keep working, \
         keep digging, keep looking, keep investigating, splitting, converting, swapping, inspecting, examining, \
         reviewing, tracing, debugging, cleaning, finishing, beginning, drafting, generating, pushing, committing, \
         bumping, upgrading, porting, rebuilding, restoring, trying, putting, hooking, taking, pulling, grepping, \
         scanning, correcting, handling, kicking off, retrying",
    ),
    (Onset, "starting, proceeding, on it, on to, working, moving, getting started, continuing, beginning"),
    (Now, "now, next, right away, right now, first, …"),
    (
        Later,
        "from now on, going forward, next time, in future, in the future, from here on, later, tomorrow, in mind, \
         future, follow-up, separate pr, for now, for the rest, moving forward, afterwards, each time, each commit, \
         every commit",
    ),
    (
        Waiting,
        "in the background, background job is, background task, background run, still running, tests are running, \
         suite is running, build is running, job is running, it is running, they are running, waiting, \
         your go-ahead, your approval, your confirmation, your answer, your reply, your decision, your word, once, \
         when, whenever, until, as soon as, after you, after your, unless, let me know, tell me, send me, \
         say the word, please, your call, up to you, from you, your input, your ok, your sign-off, go-ahead, \
         green light, give me the, on your word, on your signal, with your permission, am blocked, whichever, \
         whatever you, you pick, you choose, you prefer, you decide, should you, should that, after the review, \
         after review, after approval, on request, provided, assuming, as long as, in case, pending, in hand, \
         can not go further, can not continue, can not proceed, before i can",
    ),
    (
        Filler,
        "one moment, one sec, one second, just a moment, give me a moment, give me a minute, give me a second, \
         stand by, hang on, hang tight, this will, that will, this should, that should, it should, here goes, \
         back shortly, it will not take, it will only take, this may take, this might take, should not take, \
         bear with me, stay tuned, be right back, hold on, sorry about, sorry for",
    ),
    // Joints.
    (Break, ";, —, –, but, so, though, although, however, whereas, because, since, except, but otherwise"),
    (Comma, "(, ), -"),
    (And, "and, &, +, plus, as well as, along with, or"),
    (Colon, ":, |, →, ="),
    (Question, "?"),
    (
        Link,
        "is, are, was, were, be, been, has, have, had, do, does, did, came back, comes back, come back, reports, \
         reported, shows, showed, show, gives, gave, got, get, returns, returned, found, finds, ran, runs, run, \
         completed, completes, finished, finishes, stays, stay, stayed, remain, remains, went, turned, looks, look, \
         continue, continues, keeps, to, back, produces, produced, with, there is, there are, there were, step, job, \
         check, command, output, cases, examples, exits, exited, linked, saw, agrees",
    ),
    (
        Adverb,
        "now, still, again, also, too, already, just, locally, here, fully, completely, all, both, cleanly, \
         successfully, consistently, reliably, currently, finally, then, as expected, as before, as well, unchanged, \
         first, next, right now, right away, quickly, actually, indeed, fine, perfectly, correctly, twice, \
         afterwards, yet, go ahead and, this time, before and after, every time, end to end, end-to-end, unmodified, \
         so far, overall, across the board, about, once more, once again, easily, happily, properly, in full, \
         that were failing, that was failing, that failed, that used to fail, first time, first try, straight away, \
         just now, that were red, that was red, that were broken, that was broken, 100%, the same way",
    ),
    (
        Preposition,
        "in, on, for, with, under, across, against, at, from, of, after, without, without any, including, via, \
         using, out of, within, covering, over, around, alongside, i, we",
    ),
    (Relative, "that, who"),
    (
        Idiom,
        "passes in a, passes in an, pass in a, passes through, pass through, passed through, passed to, \
         passed into, passed as, first pass, second pass, one pass, single pass, a pass, final pass, green threads, \
         clean up, good to go, not only, no doubt, happy path, fail fast, fails fast, in place, after all, at once, \
         previously failing, previously failed, previously broken, originally failing",
    ),
];
