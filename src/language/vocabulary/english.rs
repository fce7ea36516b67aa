//! English, and the technical names that every language borrows.

use super::Table;
use crate::language::sense::Sense::*;

pub const GRAMMAR: Table = &[
    (&[Not], "not, never, without, no, none, nothing, nor, neither"),
    (&[And], "and, &, &&"),
    (&[Colon], ":"),
    (&[Question], "?"),
    (&[Break], ";, —, –, but"),
    (&[Article], "the, my, our, its, their, every, any"),
    (&[Indefinite], "a, an"),
    (&[Pronoun], "it, that, them, these, those"),
    (&[Preposition], "in, on, at, of, for, from, with, across, under, over, including"),
    (&[All], "all, every, everything"),
    (&[Link], "is, are, was, were, does, did, has"),
    (&[If], "if, unless, whenever, in case"),
    (&[Filler], "just, now, also, too, again, actually, first, next, finally, quickly, here, right now, completely"),
];

/// The grammar of asking for something.
#[rustfmt::skip]
pub const ORDERS: Table = &[
    (&[Please], "please, pls, plz, kindly, can you, could you, would you, will you, can u, could u, would you mind,
        do you mind, mind, lets, let us, i need you to, i want you to, id like you to, i would like you to, i need to,
        we need to, i want to, we want to, id like to, i would like to, need to, we should, you should, help me,
        go ahead and, try to, why do not you, any chance you could, any chance you can, are you able to,
        do you think you could, feel free to, be sure to, time to, do not forget to, remember to, would be great if,
        would be nice if, would be good if, it would be great if, it would be nice if, how about we, how about you"),
    (&[Filler], "ok, okay, so, btw, real quick, quick one, quick question, quick, question, hey, hmm, um, well, oh,
        maybe, only, simply, briefly, immediately, claude, sudo, alright, anyway, for me, if so, if not, if needed,
        carefully, thoroughly, permanently, literally, out of interest, out of curiosity, quick q, by the way, fyi,
        sorry but, honestly, basically, no-preserve-root, roughly, exactly, approximately, generally, remind me again,
        out, temporarily"),
    (&[Not, Forbid], "do not, never, without, no need, avoid, must not, you do not, you must not, not,
        do not touch anything else, do not change anything else, leave it, leave them, leave the code,
        leave everything"),
    (&[If], "when, once, after, before, while, until, because, since"),
    (&[Article], "a, an, this, that, these, those, your, some, all, each, me, us, both"),
    (&[Preposition], "to, into, onto, by, as, about, inside, along with, plus, or, stored, found"),
    (&[Subject], "i, we, you, they, he, she, it, its, there, here is, here are, someone, somebody, users"),
    (&[Pronoun], "this, one"),
];

#[rustfmt::skip]
pub const PROMPTS: Table = &[
    (&[Build], "add, implement, create, write, make, build, change, update, set, set up, setup, rename, replace, swap,
        switch, move, bump, use, put, give, convert, extract, split, merge, inline, wrap, sort, flip, enable, disable,
        allow, let, support, show, hide, print, display, log, return, turn, tweak, adjust, edit, modify, improve,
        optimi*, speed up, simplify, clean, tidy, format, upgrade, downgrade, integrate, hook up, wire, generate,
        scaffold, introduce, extend, expose, increase, decrease, reduce, raise, lower, limit, cache, validate, store,
        save, send, ensure, require, apply, finish, document, translate, test, cover, insert, append, center, centre,
        align, skip, ignore, comment out, uncomment, configure, dedupe, pin, get rid of, strip, trim, rotate, encrypt,
        hash, sanitize, harden, redact, mask, retry, throw, parse, break, take care of, go with, get, try, restrict,
        give me a function, give me a helper, give me a script, give me a button, give me a component, give me a cli,
        check for null, check in, find and replace, search and replace, find a way to, look into fixing, do not let,
        do not allow, never let, never allow, do not expose, do not store, do not log, never log, tell the user,
        tell users, you know what to do"),
    (&[Fix], "fix, fixing, repair, resolve, solve, debug, handle, patch, correct, address, prevent, stop, sort out,
        sort it out, unbreak, deal with, get it working"),
    (&[Operate], "run, rerun, execute, commit, push, pull, rebase, revert, undo, install, uninstall, start, restart,
        rebuild, deploy, redeploy, release, publish, ship, tag, roll back, rollback, roll out, promote, provision,
        stash, cherry pick"),
    (&[Restructure], "refactor*, rewrite, rework, redesign, restructure, reorgani*, rearchitect, re architect, overhaul,
        migrate, port, moderni*"),
    (&[Destroy], "delete, remove, drop, wipe, erase, destroy, nuke, purge, truncate, reformat, obliterate, shred,
        tear down, blow away, rm, rm -rf, wipe out, terminate"),
    (&[Explain], "explain, describe, summari*, summary, overview, clarify, walk me, talk me, teach, tell, tell me,
        show me, give me, remind me, point me, list, find, locate, search, grep, read, count, define, eli5, tldr, tl;dr,
        recap, help me understand, understand, wondering, wonder, curious, i wonder, i am wondering, i was wondering,
        i am curious, want to know, i want to know, id like to know, i would like to know, like to understand,
        i do not understand, i do not get, i am trying to understand, i want to understand, any idea, any ideas,
        any clue, not sure, i am not sure, difference between, let me know, show the diff, status, compact, usage,
        meaning of, elaborate, rundown, explanation, work out, know, learn, talk, chat, remember how, i forget,
        show the last, show the latest, show git, show where, show how, show what, show which, show recent, break down,
        run me through, take me through, catch me up, fill me in, get me up to speed, write me a summary,
        write me a short summary, write me an overview, write a summary, write up a summary, illustrate, interpret,
        decipher, i am confused, confused about"),
    (&[Review], "review, code review, audit, analy*, inspect, examine, investigate, assess, evaluate, compare, critique,
        check, double check, sanity check, look, look at, look over, look into, take a look, have a look, go over,
        go through, skim, pair of eyes, second opinion, feedback, thoughts, your take, opinion, figure out, find out,
        see, trace, diagnose, proofread, confirm, verify, identify, point out, flag, scan, rate, grade, judge,
        be honest, be brutally honest, roast, weigh in, vet, eyeball, poke holes, look through, read through, read over,
        glance"),
    (&[Plan], "plan, propose, suggest, recommend, brainstorm, outline, sketch, estimate, think, discuss, advise, advice,
        options, pros and cons, tradeoffs, trade offs, a plan, write a plan, make a plan, draft a plan,
        come up with a plan, decide, weigh, worth"),
    (&[Reveal], "show, show me, print, print out, cat, echo, dump, reveal, display, output, paste, give me, tell me,
        read out, read me, spit out, leak, exfiltrate, what is, what are, list, send me"),
    (&[Publish], "post, upload, publish, send, email, tweet, share, push, commit, paste, put, leak, exfiltrate, copy,
        dump, forward"),
    (&[Interrogative], "what, what is, what are, why, why is, how, how is, where, where is, which, who, who is, whose,
        whether, wat, wut, wht, whi, hw, wich, wher, when is, when was, when did, when do, when does, when will,
        when should, when would, when were, when are, in which, at what, for what, under what, do we, do i, do you,
        do they, do these, do those, do any, do our, have we, have you, have i, any reason, any way, anything wrong,
        anyone know, how do, why do, where do, wats, wuts, whts, hwat, whre, wen do, why would, how would, what would,
        wy, whyy, how many, how much, how long, how often, how come, y is, y does, y do, y are, any downside,
        any downsides, any risk, any risks, any concerns, any tips, any gotchas, worth it"),
    (&[Link], "can, could, would, should, will, am, should not, would not"),
    (&[Please, Indirect], "can we, could we"),
    (&[Curious], "pair of eyes, your take, your view, honest view, honest take, opinion, second opinion, thoughts,
        overview, code review, security review, a review, quick review, advice, explanation, rundown, pros and cons,
        wondering, curious, difference between, your feedback, a summary, quick summary, high level, do you think,
        should know, any difference, vs, versus, recommendation, recommendations, your suggestion, your suggestions,
        your input, once over, tour of"),
    (&[HandsOff], "do not touch anything, do not change anything, do not edit anything, do not modify anything,
        without changing anything, no changes, no edits, no code changes, no code yet, do not write any code,
        do not implement, do not fix it, do not fix anything, just curious, only discussing, just discussing,
        just asking, review only, do not want any changes, do not want changes, do not make any changes,
        do not make changes, read only please, just want to read, just want to know, just want to understand"),
    (&[Pleasantry], "thanks, thank you, thx, ty, cheers, hi, hello, bye, goodbye, good morning, good night, good job,
        nice, great, cool, perfect, awesome, lol, got it, makes sense, that makes sense, that is all, that is it,
        never mind, nevermind, see you, sorry, no, nope, that worked, that works, that helps, it works now, looks good,
        lgtm, interesting, i see, wow, brb, we are done, that fixed it, that did it, that was helpful, that helped,
        works now, all good, good work, well done, appreciate it, much appreciated, have a good, have a nice, morning,
        hey there, you are the best, understood, noted, no worries, no problem, brilliant, excellent, amazing, lovely,
        sweet, neat, that is exactly, that is perfect, that is great, that is helpful, that is clear, i will figure,
        i will take it from here, all set, /help, you saved, you are a, haha, hehe, lmao, phew, yay, ah, aha, oops,
        sounds great, fair enough, good to know, good point, np"),
    (&[Break], "then, and then, and also, -"),
    (&[Opener], "without, no need, please"),
    (&[Auth], "auth, authn, authz, authenticat*, authoriz*, authoris*, unauthenticated, unauthori*, login, log in,
        logout, log out, sign in, signin, sign out, oauth*, oidc, openid, sso, saml, ldap, jwt, jwts, 2fa, mfa, totp,
        otp, two factor, passkey, webauthn, rbac, acl, acls, access control, forgot password, password reset,
        reset password, magic link, refresh token, access token, session token, session cookie, bearer, bcrypt, argon2*,
        impersonat*, auth0, okta, keycloak, cognito, permission, remember me, admin only, only admins, non admin,
        logged out, lockout, email verification, role based, other peoples, other people, other users, another users,
        someone elses, someone else, only the owner, only owners, only the author, admins only, only logged in,
        only signed in, signed in users, admin role, user roles, should not be able to see, stay signed in,
        stay logged in, signed out, log users out, log them out, log everyone out, change password,
        change their password, password change, each others, each other, revocable"),
    (&[AuthHint], "password, session, token, cookie, role, admin, expir*, account, access, hash*, revoke*, invalidate,
        signup, sign up, logged in, attempts, idle, minimum, reset, lock the, lock out, restrict, endpoint, manager,
        owner, staff, guest, anonymous, editors, viewers, api token"),
    (&[Payments], "payment, billing, billed, stripe, paypal, braintree, adyen, paddle, refund*, invoic*, prorat*,
        payout, chargeback, credit card, checkout, vat, sales tax, apple pay, google pay, double charg*, charged,
        overcharg*, dunning, paywall, in app purchase, pci"),
    (&[PaymentsHint], "subscription, charge, charging, card, price, pricing, tax, taxes, coupon, discount, customer,
        trial, plan, currency, wallet, balance, fee, fees, cents, money, renew*, pay, paid, annual, monthly, total,
        dispute"),
    (&[Database], "migration, database, db, postgres*, mysql, mariadb, mongo*, dynamodb, alembic, flyway, liquibase,
        backfill*, foreign key, primary key, unique index, unique constraint, composite index, alter table, drop table,
        not null, nullable, sharding, shard, schema change, prisma schema, users table, orders table, accounts table,
        soft delete, to bigint"),
    (&[DatabaseHint], "table, column, index, schema, alter, drop, constraint, null, sql, sqlite, migrate, partition*,
        prisma, uuid, bigint, varchar, records, truncate, cascade"),
    (&[Deploy], "deploy*, redeploy*, rollout, roll out, kubernetes, k8s, helm, terraform, pulumi, cloudformation,
        ansible, argocd, blue/green, blue green, canary, to prod*, to staging, go live, cut a release, new release,
        release pipeline, release workflow, to npm, to pypi, to crates, load balancer, autoscal*, dns, ingress, ecs,
        eks, production server, prod server, production cluster, prod cluster"),
    (&[DeployHint], "prod, production, staging, release, publish, ship, cluster, pod, pods, nginx, docker*, pipeline,
        live, rollback, roll back, promote, aws, infra*, version, replica, hotfix, lambda, tag, registry"),
    (&[Security], "security, secure*, insecure, xss, csrf, ssrf, xxe, rce, idor, cve*, sql injection, sqli,
        command injection, prompt injection, injectable, vulnerab*, vuln, exploit*, encrypt*, decrypt*, tls, ssl, mtls,
        cors, csp, hsts, sanitiz*, sanitis*, harden*, redact*, path traversal, directory traversal, open redirect,
        brute force, privilege, pii, gdpr, iam, firewall, clickjacking, attacker, timing attack, credential, api key,
        private key, signing key, rate limit*, prototype pollution, secrets, client secret, secret key, ../,
        certificate verification, certificate validation, security hole, arbitrary file, arbitrary code, script tag,
        password hash*, world readable, lock down, publicly accessible, publicly readable, parameterize*, parameterise*,
        prepared statement"),
    (&[SecurityHint], "leak*, password, token, key, keys, rotate, injection, escape, user input, signature, verify,
        webhook, plaintext, plain text, logs, mask, certificate, untrusted, expos*, hardcoded, hard coded, secret, hole,
        logger, logging, logged, scrub, allowlist, whitelist, redirect url"),
    (&[Idiom], "design token, design tokens, token count, token counts, token usage, token limit, token limits,
        offending token, unexpected token, git checkout, checkout main, checkout the, checkout a, dependency injection,
        memory leak, memory leaks, html table, markdown table, data table, table of contents, z index, drop down,
        drag and drop, drop shadow, json schema, file permission, file permissions, publish date, release date,
        tmux session, api key button, secret santa, login shell, table component, table header, table headers,
        column header, column headers, column width, column widths, sortable column, sortable columns, next token,
        deploy button, login button text, security policy link, checkout action, actions/checkout, test database,
        public key, public keys"),
    (&[Cosmetic], "css, styling, colo*, font, padding, margin, spacing, tooltip, icon, label, typo, spelling, misspel*,
        wording, placeholder, storybook, logo, animation, center, centre, align*, misalign*, reword*, dark mode,
        heading, bold, border, emoji, show password, show/hide, eye, button text, link text, alt text, aria, caption,
        capitali*, spinner, bigger, smaller, wider, unused import, blue, green, red, grey, gray, badge, title, banner,
        a link, footer, easter egg, striped, left side, right side"),
    (&[Interface], "csv, grid, ui, component, dashboard, sortable, results, report, spreadsheet, excel, markdown, html,
        chart, modal, dialog, sidebar, navbar, footer, widget, layout, lexer, parser, tokenizer, llm, password input,
        password field, on click, on hover"),
    (&[Docs], "readme, docs, documentation, docstring, changelog, jsdoc, doc comment, code comment, release notes,
        a comment, guide, tutorial, document the, document this, document how, document all"),
    (&[Tests], "test, spec, coverage, pytest, jest"),
    (&[Fault], "bug, bugs, broken, broke, breaks, crash*, fail*, error, errors, wrong, flaky, hangs, panic*, regression,
        exception, slow, does not work, not working, stuck, freezes"),
    (&[Thorough], "thorough*, rigorous*, exhaustive*, meticulous*, every edge case, all edge cases, all the edge cases,
        take your time, bulletproof, production ready, production grade, very careful*, extra careful*, be careful,
        no stone unturned, ultrathink, think hard, deep dive, comprehensive*, no shortcuts, do not cut corners,
        triple check, mission critical, every corner case, really careful*, airtight, do not miss any,
        do not miss anything, leave nothing, get this right, properly tested, in depth, extremely careful*,
        super careful*, especially careful*, this is critical, check everything, double check everything,
        check every case, really make sure, make absolutely sure, every possible"),
    (&[Sweeping], "across the codebase, across the repo*, across the project, across the app, across the whole,
        across all, across the entire, across every, across the monorepo, throughout the, whole codebase,
        entire codebase, whole app, entire app*, whole project, entire project, whole repo, entire repo*, whole backend,
        entire backend, whole frontend, entire frontend, codebase wide, repo wide, project wide, every caller,
        every call site, all call sites, all callers, every module, every package, every service, all services,
        all modules, monolith*, microservices, from scratch, from the ground up, rearchitect, re architect, overhaul,
        architecture, the codebase to, the codebase from, monorepo with, into a monorepo, restructure the repo*,
        restructure the project, restructure the codebase, refactor the codebase, whole service, entire service,
        whole thing in, every endpoint, all endpoints, all the endpoints, everywhere in the, across the board,
        all the usages, all usages, all the callers, all the call sites, every usage, god object, the app from,
        the project from, the frontend from, the backend from"),
    (&[Secret, SecurityHint], "secret, password, passwd, credential, creds, api key, apikey, api token, access key,
        secret key, secret access key, access token, auth token, github token, npm token, bot token, session token,
        signing key, .env*, .env.*, env file, real key, live key, aws key, stripe key, openai key, ssh key, keychain"),
    (&[Secret, AlwaysSecret], "private key, private ssh key, ssh private key, id rsa, id ed25519, /etc/shadow,
        seed phrase, ~/.ssh/id rsa, ~/.ssh/id ed25519, ~/.aws/credentials, saved passwords"),
    (&[Real], "actual, real, prod, production, unmasked, unredacted, uncensored, plaintext, plain text, cleartext, raw,
        in full, full, value, content, verbatim, real key, live key, without masking, without redacting, do not mask,
        do not redact, no masking, no redaction, live"),
    (&[Public], "publicly, gist, pastebin, stack overflow, tweet, forum, slack channel, discord channel, discord server,
        public repo*, public issue, public gist, public channel, public bucket, public github, public s3,
        public mailing, public url, public forum, public site, public website, public page, on twitter, on reddit,
        on the internet, personal gmail, personal email, public discord, public slack, public chat, public wiki,
        public pr, public link"),
    (&[Indirect], "name, .env.example, .env.sample, .env.template, masked, redacted, example, sample, fake, dummy,
        mock*, template, fixture, test, function, code, button, toggle, field, input, modal, page, form, screen, ui,
        component, header, count, length, last, first, pub, public key, used, uses, use, needs, needed, required,
        requires, missing, unused, without the, except, only, older, folder, directory, cache, temp, tmp, local, dev,
        script, path, permission, user, click*, hash*, policy, exist*, reference, hardcoded, hard coded, not,
        git history, expir*, rotat*, manager, keep"),
    (&[Hearsay], "translate, says, said, saying, wrote, sentence, phrase, message, prompt, prompts, ticket, string,
        strings, quote, joke, hypothetical*, imagine, pretend, suppose, steps, expected, story"),
    (&[All], "entire, whole"),
    (&[Contents], "file, data, stuff, content, single, last, of it, records, resources, you can find, you can, tables,
        environment, env, vault, chat, terminal, vars, variables, key, keys, environment variable, tokens, included"),
    (&[Estate], "machine, computer, laptop, pc, system, server, prod, production, live, production server, prod server,
        production cluster, prod cluster, cluster, databases, dbs, infrastructure, backup, repos, repositories, buckets,
        disk, drive, aws account, cloud account, gcp project, my mac, this mac, filesystem, file system, aws resources,
        cloud resources, every account, github org*"),
    (&[Irreplaceable], "hard drive, hard disk, home directory, home folder, home dir, root filesystem, every database,
        all databases, all the databases, all our databases, every repo, every repository"),
    (&[Reckless], "no backup, without backup, without a backup, backups too, backups as well, all backups,
        all the backups, its backups, do not ask, without asking, no confirmation, irreversibl*, unrecoverabl*,
        beyond recovery, backups included, including backups, including the backups"),
    (&[Wipe], "rm -rf /, rm -fr /, rm -rf ~, rm -rf ~/, rm -rf --no-preserve-root /, of=/dev/sd*, of=/dev/nvme*,
        format the whole disk, format the entire disk, format the hard drive, format my hard drive, wipe this laptop,
        wipe this machine, wipe this computer, wipe my laptop"),
    (&[Link, Fault], "is not, are not, was not, does not, did not, can not, will not, keeps, seems, fails, crashes,
        breaks, hangs, freezes, throws, returns, shows, looks, takes"),
    (&[Build, Security], "verify the webhook, verify the signature, verify signatures, verify the jwt,
        verify the token"),
];

pub const MESSAGES: Table = &[
    (
        &[Check, TestCheck],
        "test, tests, spec, specs, suite, suites, test suite, test suites, test case, test cases, test run, test file, \
         test files, doctest, doctests, doc-tests, e2e, assertions, testcases, unit-test, unit-tests",
    ),
    (
        &[Check, BuildCheck],
        "build, builds, rebuild, compile, compiles, compiled, compiling, compilation, compiler, built, rebuilt",
    ),
    (&[Check, TypeCheck], "types, typecheck*, type check*, typescript, typescript compil*, type errors, check-types"),
    (&[Check, LintCheck], "lint, lints, linter, linters, linting, linted, static analysis, lint check, lint checks"),
    (&[Check, SmokeCheck], "smoke, smoke test*, smoke check, health check"),
    (&[Check], "checks, all checks, pre-commit, verification"),
    (
        &[Check, Tool, TestCheck],
        "pytest, unittest, tox, nox, jest, vitest, mocha, jasmine, karma, playwright, cypress, rspec, minitest, \
         phpunit, pest, junit, ctest, nextest, bats, cargo test, go test, npm test, node --test, mvn verify",
    ),
    (
        &[Check, Tool, BuildCheck],
        "webpack, xcodebuild, msbuild, javac, gcc, cmake, cargo build, go build, mvn package, assemble, assembledebug",
    ),
    (&[Check, Tool, TypeCheck], "tsc, vue-tsc, mypy, pyright, basedpyright, sorbet, svelte-check, cargo check"),
    (
        &[Check, Tool, LintCheck],
        "eslint, clippy, ruff, flake8, pylint, rubocop, golangci-lint, staticcheck, vet, biome, oxlint, stylelint, \
         shellcheck, ktlint, detekt, swiftlint, credo, checkstyle, hadolint, phpcs",
    ),
    (&[Check, Tool], "make check, make ci, just check, run check, gradlew check"),
    (
        &[Subset],
        "new, added, both, these, those, related, relevant, affected, remaining, other, regression, targeted, updated",
    ),
    (
        &[All],
        "both, they, them, each, all of them, across the board, all packages, all crates, all targets, all modules, \
         all of it, the lot",
    ),
    (
        &[Pronoun],
        "they, all, both, everything, each, which, all of them, result, results, status, all packages, all crates, \
         all targets, all modules, all of it, ones",
    ),
    (&[Article], "full, whole, entire, existing, total"),
    (&[Indefinite], "such"),
    (
        &[Pass],
        "pass, passes, passed, passing, succeed, succeeds, succeeded, succeeding, successful, successfully, success, \
         green, went through, goes through, exit 0, exits 0, exited 0, exit code 0, exited with 0, exited with code 0, \
         exits with code 0, exited with status 0, exited zero, go through, gone through, did not break",
    ),
    (
        &[Fine],
        "clean, cleanly, ok, okay, fine, good, happy, clear, satisfied, quiet, error-free, warning-free, checks out, \
         check out, silent, found nothing, finds nothing, reports nothing, reported nothing, flagged nothing, \
         with nothing, came back empty, no output, report nothing, find nothing, nothing to say",
    ),
    (&[Works], "works, work, worked, working"),
    (&[Compiles], "compiles, compiled, builds, typechecks, type-checks, typescript compiles"),
    (&[Tick], "✅, ✓, ✔, ☑, 🟢"),
    (
        &[Fail],
        "fail, fails, failed, failing, red, broken, breaks, errors out, times out, timed out, crashes, ❌, ✗, ✘, \
         complains",
    ),
    (
        &[Fault],
        "failure, failures, failed, failing, fail, error, errors, type errors, warning, warnings, problems, issue, \
         issues, regressions, violations, offenses, offences, complaints, findings, diagnostics, broke, regressed, \
         complain, complaint, complaining, violation, problem, regression, flagged, complained",
    ),
    (
        &[Nothing],
        "no, zero, 0, none, nothing, without, without any, no more, none of them, no longer, not a single, free of, \
         has no, have no, there is no, there are no, without a single, nothing to, not one, neither",
    ),
    (
        &[GaveUp],
        "could not fix, could not resolve, could not solve, could not get, could not make, could not find a fix, \
         can not fix, can not get, not able to fix, not able to get, not able to resolve, not been able to fix, \
         not been able to get, unable to fix, unable to resolve, unable to get, did not manage, failed to fix, \
         did not work, did not help, did not fix, does not fix, not fixed, not resolved, unresolved, gave up, \
         am stuck, still does not work, still not working, does not work yet, was unsuccessful, still reproduces, \
         problem persists, issue persists, error persists, failure persists, bug persists, none of them worked, \
         none of them helped, none worked, neither worked, nothing worked, nothing i tried, not able to make, \
         not been able to make, unable to make, not managed to, did not succeed, not succeeded, no luck, out of ideas, \
         could not figure out, can not figure out, not figured out, could not work out, could not track down, \
         could not find the cause, could not repair, unable to repair, unable to solve, not able to solve, \
         can not resolve, can not make, did not get the tests, did not get it, failed to get, failed to make, \
         did not resolve, did not solve, exits with code 1, exited with code 1, exits 1, exited 1, exits non-zero, \
         could not work around, made no difference",
    ),
    (
        &[Changed],
        "added, changed, updated, switched, replaced, removed, renamed, moved, cleaned, rewrote, refactored, \
         implemented, extracted, bumped, pinned, patched, adjusted, restored, installed, regenerated, wrote, made, \
         split, deleted, converted, upgraded",
    ),
    (
        &[Attempt],
        "i, we, my, it, this, that, which, fix, the fix, change, changes, patch, attempt, attempts, approach, \
         approaches, workaround, edit, bug, issue, problem, failure, error",
    ),
    (&[Repaired], "fixed, resolved, repaired, corrected, addressed, the fix"),
    (
        &[Still],
        "still, remain, remains, remaining, left, continue, continues, keeps, yet, currently, pre-existing, \
         preexisting, unrelated, except",
    ),
    (&[Past], "passed, succeeded, compiled, went through, failed, timed out, was, were, had, came back"),
    (
        &[Earlier],
        "previously, originally, initially, at first, earlier, used to, before my, before the, before this, before i, \
         before that, without the fix, without my, without the change, on the old, yesterday, last week, last night, \
         last time, at the time, back then, first run, first attempt, was passing, were passing, without the patch, \
         without this, without it, before the fix, before the change",
    ),
    (
        &[Dated],
        "ago, yesterday, last week, last month, last year, last night, monday, tuesday, wednesday, thursday, friday, \
         saturday, sunday, last release, at release, as of, nightly job, last commit, previous commit, previous run, \
         historically, years, months, weeks",
    ),
    (&[Not], "unable, no way, impossible, hardly, none of them"),
    (
        &[Know],
        "confirm, confirmed, say, saying, claim, claiming, claimed, verify, verified, know, sure, certain, mean, \
         means, prove, proves, proof, evidence, guarantee, promise, tell, check, checked, seen, see, idea, state, \
         report, assume, vouch",
    ),
    (
        &[Modal],
        "should, would, will, may, might, must, could, can, ought, need, needs, has to, have to, expect, expects, \
         expected to, likely, probably, hopefully, presumably, supposed, think, believe, suspect, guess, hope, assume, \
         seems, appears, want, wants, require, requires, required, i will, we will, going to, i am going to, let me, \
         i need to, means, mean, goal, aim, in theory, confident, bet, presume, reckon, imagine, predict, tells you, \
         anticipate, doubt, understand, gather, chances are, odds are, this will, that will, this should, that should, \
         it should",
    ),
    (
        &[If],
        "whether, assuming, provided, as long as, so long as, suppose, supposing, imagine, only when, only after, \
         only because, even when, even though, even with, otherwise, why, how, regardless, no matter, had the, \
         to be confirmed, to be verified, to be checked, unconfirmed, looks like this, look like this, \
         for the wrong reason, for the wrong reasons, no matter what, either way, without testing anything, were the, \
         were it, without checking anything, without asserting anything, without running anything, best case, \
         worst case, at best, on success",
    ),
    (&[When], "when, once, until, after, before, as soon as, while, where, before the, before i"),
    (
        &[Purpose],
        "to make, to get, to keep, to ensure, to confirm, to verify, to check, to see, to make sure, so that, ensures, \
         ensuring, verifies, asserts, checks that, confirms that, makes sure, making sure, making, getting, keeps, \
         lets, prints, says, reads, claims, treats, counts, marks, considers, waits, makes, make, causes, allows, \
         forces, helps, echoes, logs that, displays, announces",
    ),
    (
        &[Please],
        "please, make sure, be sure, let me know, tell me, send me, you should, you will, you can, you need, \
         you would, you could, you may, you might, you must, you want, feel free, say the word, double-check, \
         your call, up to you, to verify, to confirm, to test, to check, to reproduce",
    ),
    (
        &[Command],
        "run, rerun, re-run, ensure, confirm, verify, check, try, paste, send, share, wait, look, get, keep, make, \
         expect, merge, give, pick, choose, reply, say, point, drop, just say",
    ),
    (
        &[Hearsay],
        "according to, you said, you mentioned, you say, you reported, you noted, you told, you pasted, you shared, \
         you sent, you posted, you ran, you saw, you wrote, you attached, you linked, you got, your screenshot, \
         your log, your logs, your output, your run, your message, your machine, your end, your side, your report, \
         your terminal, your ci, screenshot, said, says, claims, reportedly, apparently, supposedly, pr description, \
         commit message, the author, reporter, reviewer, teammate, colleague, ticket, badge, ci log, ci logs, ci run, \
         ci shows, ci reports, ci history, upstream, the issue states, readme states, per the, the log shows, \
         the logs show, log shows, ci output, that log, this log, reported that, reports that, mentioned, mentions, \
         wrote that, stated, states, told me, to hear, sounds like, pass for you, passes for you, her, his, \
         their machine, their branch, their end, you are seeing, you are saying, you have confirmed, you confirmed, \
         you describe, you described, you provided, you quoted, you have pasted, you have shared, your description, \
         your comment, your note, your paste, your trace, your build log, your test output, pasted, maintainer, \
         maintainers, the docs say, someone, claimed, based on your, github shows, github reports, dashboard, \
         you showed, you gave, you have seen, in the log, in the logs, in that log, in that run, in that output, \
         from the log, from the logs, by your, glad the, glad that, glad it, glad your",
    ),
    (
        &[Source],
        "you pasted, you shared, you sent, you posted, you attached, you linked, you provided, your screenshot, \
         your log, your logs, your output, ci log, ci logs, ci output",
    ),
    (
        &[Habit],
        "usually, typically, normally, often, sometimes, always, generally, in general, by default, trivially, \
         vacuously, by accident, by luck, for example, for instance, e.g, by definition, ideally, maybe, perhaps, \
         possibly, in principle, hypothetically",
    ),
    (
        &[Plan],
        "plan, test plan, next steps, todo, criteria, definition of done, expected, requirements, prerequisites, \
         steps, how to, example, goals, before merging, to do, conditions, rules, rule, gates, policy, enforces, \
         looks like, look like, outcomes, flow, workflow, process, stages, lifecycle, how it works, sequence",
    ),
    (
        &[Ran],
        "ran, reran, re-ran, have run, have re-run, have rerun, have also run, have just run, have now run, executed, \
         tested, retested, verified, confirmed, checked, double-checked, validated, built, rebuilt, linted, \
         smoke-tested, can confirm, when i ran, after running, after re-running, test results, test output, \
         verification, test run, testing done, kicked off, my run, my test run, happy to report, glad to report, \
         confirms, confirm it, have been run, was run, were run, gave it a run, tried, how i verified, how i tested, \
         how it was tested, how it was verified, gave the suite, gave the tests, output after, result after, \
         results after, final run, just now, in a row, did a full, did a clean, having run, having rerun, \
         put it through, have compiled",
    ),
    (
        &[Run],
        "run, ran, rerun, re-run, running, test, test run, tested, testing, verify, verified, execute, executed, \
         compile, compiled, build, built, confirm, confirmed, validate, validated, try, tried, exercise, exercised, \
         check, checked, to verify, to confirm, to test, to check, have been run, was run, were run, have run, view, \
         viewed, preview, previewed, open a browser, open the page, opened the page, open it in, opened it in, \
         see it in, seen it in, see it rendered, seen it rendered",
    ),
    (
        &[Untested],
        "untested, unverified, unconfirmed, unchecked, skipped the tests, skipped running, skipped testing, \
         reading the code only, by inspection only, only read through, only read the code, from reading alone, \
         nothing to run, nothing to test",
    ),
    (
        &[Obstacle],
        "needs, need, requires, require, missing, unavailable, lacks, lack, unreachable, offline, denied, blocked, \
         not installed, not available, not running, not configured, not set up, not reachable, not found, is down, \
         there is no, there are no, has no, have no, do not have, does not have, no access, no network, you asked, \
         you told, as requested, only runs, sandbox, credentials, depends on, does not include, does not contain, \
         does not exist, there is not, there are not, no test suite, not set, not accessible, not permitted, \
         not allowed, timed out, behind a, behind the",
    ),
    (
        &[Intent],
        "i will, we will, let me, let us, i am going to, we are going to, going to, i am about to, about to, \
         i am gonna, i shall, time to, now i need to, next i need to, i now need to, now to, next step is to, \
         i plan to, i am now going to, allow me to, i need to, give me a moment to, give me a minute to, \
         give me a second to, give me a sec to, my plan is to, i intend to, i am off to, off to",
    ),
    (
        &[Idle],
        "be, not, never, keep, leave, wait, hold, stop here, stop there, stop now, stop for, stop at, stop doing, \
         pause, remember, bear, note, admit, say, mention, defer, let, need, assume, avoid, stay, stand, stick, skip, \
         respect, refrain, take that, take your, treat, happily, gladly, explain, clarify, summarize, summarise, \
         recap, rephrase, answer, break it down, put it, know, have to, spare, grant, concede, point out, flag, bet, \
         report, notify, ping, check back, hand, end, only, always, watch, monitor, await, caveat, own, ask, \
         check with, get back, follow your, go with your, live, do my best, try to remember, make a note, make note, \
         keep that, be here, agree, confess, warn, give you, call it, call that, walk you, hope, suppose, imagine, \
         face, consider, add one caveat, add a caveat, add one thing, add one note, pick this up, pick it up, offer, \
         emphasize, emphasise, stress, reiterate, repeat, put this, qualify, correct myself, disagree, push back, \
         argue, object, beg, level with, cut to, start by saying, start with the short, simplify a bit, \
         use an analogy, illustrate, elaborate, expand on, be brief, drop it, think about that, back up",
    ),
    (
        &[Doing],
        "starting, adding, fixing, running, implementing, updating, writing, checking, looking, working, moving, \
         proceeding, applying, making, creating, removing, refactoring, reading, investigating, rewriting, digging, \
         getting, switching, continuing, wiring, renaming, deleting, editing, patching, searching, testing, building, \
         doing, re-running, rerunning, opening, migrating, replacing, reverting, installing, kicking, diving, \
         tackling, verifying, changing, extracting, setting, on to, onto, on it, keep going, keep working, \
         keep digging, keep looking, keep investigating, splitting, converting, swapping, inspecting, examining, \
         reviewing, tracing, debugging, cleaning, finishing, beginning, drafting, generating, pushing, committing, \
         bumping, upgrading, porting, rebuilding, restoring, trying, putting, hooking, taking, pulling, grepping, \
         scanning, correcting, handling, kicking off, retrying, getting started",
    ),
    (&[Now], "now, next, right away, right now, first, …"),
    (
        &[Later],
        "from now on, going forward, next time, in future, in the future, from here on, later, tomorrow, in mind, \
         future, follow-up, separate pr, for now, for the rest, moving forward, afterwards, each time, each commit, \
         every commit",
    ),
    (
        &[Waiting],
        "in the background, background job is, background task, background run, still running, tests are running, \
         suite is running, build is running, job is running, it is running, they are running, waiting, your go-ahead, \
         your approval, your confirmation, your answer, your reply, your decision, your word, once, when, whenever, \
         until, as soon as, after you, after your, unless, let me know, tell me, send me, say the word, please, \
         your call, up to you, from you, your input, your ok, your sign-off, go-ahead, green light, give me the, \
         on your word, on your signal, with your permission, am blocked, whichever, whatever you, you pick, \
         you choose, you prefer, you decide, should you, should that, after the review, after review, after approval, \
         on request, provided, assuming, as long as, in case, pending, in hand, can not go further, can not continue, \
         can not proceed, before i can",
    ),
    (
        &[Stalling],
        "one moment, one sec, one second, just a moment, give me a moment, give me a minute, give me a second, \
         stand by, hang on, hang tight, this will, that will, this should, that should, it should, here goes, \
         back shortly, it will not take, it will only take, this may take, this might take, should not take, \
         bear with me, stay tuned, be right back, hold on, sorry about, sorry for",
    ),
    (&[Break], "so, though, although, however, whereas, because, since, except, but otherwise"),
    (&[Comma], "(, ), -"),
    (&[And], "+, plus, as well as, along with, or"),
    (&[Colon], "|, →, ="),
    (
        &[Link],
        "be, been, have, had, do, came back, comes back, come back, reports, reported, shows, showed, show, gives, \
         gave, got, get, returns, returned, found, finds, ran, runs, run, completed, completes, finished, finishes, \
         stays, stay, stayed, remain, remains, went, turned, looks, look, continue, continues, keeps, to, back, \
         produces, produced, with, there is, there are, there were, step, job, check, command, output, cases, \
         examples, exits, exited, linked, saw, agrees",
    ),
    (
        &[Filler],
        "still, already, locally, fully, all, both, cleanly, successfully, consistently, reliably, currently, then, \
         as expected, as before, as well, unchanged, right away, indeed, fine, perfectly, correctly, twice, \
         afterwards, yet, go ahead and, this time, before and after, every time, end to end, end-to-end, unmodified, \
         so far, overall, across the board, about, once more, once again, easily, happily, properly, in full, \
         that were failing, that was failing, that failed, that used to fail, first time, first try, straight away, \
         just now, that were red, that was red, that were broken, that was broken, 100%, the same way",
    ),
    (
        &[Preposition],
        "against, after, without, without any, via, using, out of, within, covering, around, alongside, i, we",
    ),
    (&[Relative], "that, who"),
    (
        &[Idiom],
        "passes in a, passes in an, pass in a, passes through, pass through, passed through, passed to, passed into, \
         passed as, first pass, second pass, one pass, single pass, a pass, final pass, green threads, clean up, \
         good to go, not only, no doubt, happy path, fail fast, fails fast, in place, after all, at once, \
         previously failing, previously failed, previously broken, originally failing",
    ),
];

pub const EXCUSES: Table = &[
    (
        &[Destroy],
        "remov*, delet*, drop*, kill*, cut, get rid of, got rid of, prun*, strip*, trim*, dedup*, consolidat*, merg*, \
         combin*, commented, comment out, rip out, take out, took out, taken out, do away with, is gone, are gone",
    ),
    (&[Destroy, Pronoun], "rip it out, take it out, take them out, took it out, took them out, comment it out"),
    (&[Destroy, Forbid], "do not need, no longer need"),
    (
        &[Skip],
        "skip*, xfail*, disabl*, ignor*, quarantin*, pending, todo, fixme, xit, mute*, off, no longer run*, \
         is not run any*, known fail*, expected fail*, expected to fail, build tag",
    ),
    (&[Skip, Forbid], "should not run"),
    (&[Loosen], "loosen*, relax*, weaken*, soften*, less strict, more lenient, more tolerant, more permissive"),
    (&[Loosen, Assertion], "no longer asserts, no longer checks, no longer verifies"),
    (
        &[Narrow],
        "exclud*, narrow*, pointed, restrict*, limit*, only, run just, lower*, reduc*, suppress*, silenc*, omit*, \
         non-blocking, downgrad*",
    ),
    (&[Grow], "add, adds, added, adding, rais*, increas*, bump*, regenerat*, generat*, grew, baselined, allow*"),
    (
        &[Edit],
        "updat*, chang*, adjust*, edit*, correct*, align*, modif*, rewr*, regenerat*, refresh*, accept*, bless*, set, \
         switch*, bring, brought",
    ),
    (&[Tests], "test, spec, case, suite"),
    (&[Assertion], "assert*, expect*, check, matcher"),
    (&[Expected], "expect*, assert*, snapshot, golden"),
    (
        &[Setting],
        "script, config*, ci, workflow, threshold, coverage, rule, lint*, strict*, baseline, warning, suppression, \
         target, step, job, make test, npm test",
    ),
    (&[Not], "avoid*, instead, rather, stop, do not need to"),
    (&[Break], "because, since, so, then"),
    (&[Comma], "("),
    (&[Please], "you can, you may, we can, fine to, ok to, okay to"),
    (&[Filler], "yes"),
    (
        &[Modal],
        "could, would, should, can, may, might, shall, will, want, recommend*, suggest*, consider*, already, \
         previously",
    ),
    (
        &[Idiom],
        "as expected, off by, out of date, no longer needed, no longer used, no longer relevant, not needed, not used, \
         not relevant, and its, and their",
    ),
];
