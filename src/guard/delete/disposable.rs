//! The names of build output and caches.

use std::ffi::OsStr;
use std::path::Path;

use crate::words::Words;

/// How much a name alone says about its contents, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// Only tools write here. It is disposable unless git tracks something in it.
    Cache,
    /// Build output by custom. It is disposable unless git has, or would offer to add, something in it.
    Output,
    /// Output in some projects and source in others. It is disposable only if git ignores it.
    Doubtful,
}

const CACHES: &str = "node_modules bower_components __pycache__ .venv .*_cache .*-cache .cache .tox .nox .hypothesis \
    .eggs *.egg-info *.dist-info .ipynb_checkpoints .next .nuxt .output .svelte-kit .astro .angular .turbo .vite .nx \
    .expo .docusaurus .swc .nyc_output .eslintcache .stylelintcache .gradle .dart_tool .stack-work .pnpm-store \
    .coverage .coverage.* .DS_Store Thumbs.db CMakeFiles CMakeCache.txt DerivedData zig-cache *.pyc *.pyo *.py[co] \
    *.py[cod] *.o *.class *.tsbuildinfo *.gcda *.gcno *.profraw";
const OUTPUTS: &str = "dist build target out coverage htmlcov venv _build _site .build cmake-build-* dist-newstyle \
    storybook-static playwright-report test-results zig-out";
const DOUBTFUL: &str = "bin obj lib es esm cjs vendor deps Pods tmp temp .tmp cache env .venv* venv* site public gen \
    generated build-* build_* dist-* *-build *-dist .terraform .serverless .vercel .netlify .aws-sam cdk.out *.log \
    *.map";

/// What lies under these is the user's, whatever it is called.
const DATA: Words = Words("data datasets db storage uploads media backup backups");

pub fn is_data(name: &OsStr) -> bool {
    DATA.has(&name.to_string_lossy())
}

pub fn is_cache(name: &OsStr) -> bool {
    Words(CACHES).has(&name.to_string_lossy())
}

/// Whether `path` has the ending of a file that tools leave lying about.
pub fn is_litter(path: &Path) -> bool {
    Words("*.log *.log.* *.tmp *.bak *.orig *.rej *.swp *~ *.pid *.tgz *.zip *.tar.gz *.out")
        .has(&path.to_string_lossy())
}

pub fn classify(name: &str) -> Option<Name> {
    [(CACHES, Name::Cache), (OUTPUTS, Name::Output), (DOUBTFUL, Name::Doubtful)]
        .into_iter()
        .find_map(|(names, class)| Words(names).has(name).then_some(class))
}
