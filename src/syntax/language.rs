//! The ecosystems that files and checks belong to: their source files, manifests and grammars.

use serde::{Deserialize, Serialize};

use self::Language::*;
use super::grammar::*;
use crate::words::{WordSet, extension, file_name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// Of a check whose tools are unknown, or serve every language.
    #[default]
    Any,
    Python,
    JavaScript,
    Rust,
    Go,
    Jvm,
    DotNet,
    Native,
    Swift,
    Ruby,
    Php,
    Beam,
    Dart,
    Haskell,
    OCaml,
    Zig,
    Perl,
    Lua,
    R,
    Julia,
    Nim,
    Crystal,
    D,
    Elm,
    Solidity,
    Terraform,
    /// Configuration, SQL, templates, shell: files with no packages of their own.
    Other,
}

struct LanguageRow {
    language: Language,
    extensions: WordSet,
    /// How the files with those extensions are written.
    grammar: &'static Grammar,
    /// The files that mark a package.
    manifests: WordSet,
}

const fn row(
    language: Language,
    extensions: &'static str,
    grammar: &'static Grammar,
    manifests: &'static str,
) -> LanguageRow {
    LanguageRow { language, extensions: WordSet::of(extensions), grammar, manifests: WordSet::of(manifests) }
}

/// A language's first row is its usual one.
static LANGUAGES: &[LanguageRow] = &[
    row(
        Python,
        "py pyi pyx",
        &PYTHON,
        "pyproject.toml setup.py setup.cfg pytest.ini tox.ini Pipfile manage.py requirements.txt",
    ),
    row(JavaScript, "js jsx mjs cjs ts tsx mts cts", &JAVASCRIPT, "package.json deno.json deno.jsonc"),
    row(JavaScript, "vue svelte astro", &PLAIN, ""),
    row(Rust, "rs", &RUST, "Cargo.toml"),
    row(Go, "go", &GO, "go.mod"),
    row(Jvm, "java kt groovy", &JAVA, "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts"),
    row(Jvm, "scala", &SCALA, "build.sbt"),
    row(Jvm, "clj cljs cljc", &PLAIN, "project.clj deps.edn"),
    row(DotNet, "cs", &CSHARP, "*.csproj *.sln *.slnx"),
    row(DotNet, "fs vb razor", &PLAIN, "*.fsproj *.vbproj"),
    row(Native, "c h cc cpp cxx hpp hh cu", &C, "CMakeLists.txt meson.build configure.ac"),
    row(Native, "f90", &PLAIN, ""),
    row(Swift, "swift m mm", &SWIFT, "Package.swift *.xcodeproj"),
    row(Ruby, "rb rake", &RUBY, "Gemfile Rakefile"),
    row(Php, "php", &PHP, "composer.json"),
    row(Beam, "ex exs", &ELIXIR, "mix.exs"),
    row(Beam, "erl hrl gleam", &PLAIN, "rebar.config gleam.toml"),
    row(Dart, "dart", &DART, "pubspec.yaml"),
    row(Haskell, "hs", &DASHES, "stack.yaml *.cabal"),
    row(OCaml, "ml mli", &PLAIN, "dune-project"),
    row(Zig, "zig", &SLASHES, "build.zig"),
    row(Perl, "pl pm t", &HASH, "Makefile.PL cpanfile dist.ini"),
    row(Lua, "lua", &DASHES, ".busted *.rockspec"),
    row(R, "R r", &HASH, "DESCRIPTION"),
    row(Julia, "jl", &HASH, "Project.toml"),
    row(Nim, "nim", &HASH, "*.nimble"),
    row(Crystal, "cr", &HASH, "shard.yml"),
    row(D, "d", &SLASHES, "dub.json dub.sdl"),
    row(Elm, "elm", &DASHES, "elm.json"),
    row(Solidity, "sol", &SLASHES, "foundry.toml"),
    row(Terraform, "tf tfvars", &HASH, "main.tf"),
    row(Other, "sh bash bats", &SHELL, ""),
    row(Other, "zsh ps1", &HASH, ""),
    row(Other, "sql", &DASHES, ""),
    row(Other, "proto", &SLASHES, ""),
];

fn row_of(extension: &str) -> Option<&'static LanguageRow> {
    LANGUAGES.iter().find(|row| row.extensions.has(extension))
}

impl Grammar {
    pub fn of(path: &str) -> &'static Self {
        row_of(extension(path)).map_or(&PLAIN, |row| row.grammar)
    }
}

impl Language {
    /// A manifest belongs to the language that it describes.
    pub fn of(path: &str) -> Self {
        Self::of_extension(extension(path)).or_else(|| Self::of_manifest(file_name(path))).unwrap_or(Self::Other)
    }

    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        row_of(extension).map(|row| row.language)
    }

    fn usual_row(self) -> Option<&'static LanguageRow> {
        LANGUAGES.iter().find(|row| row.language == self)
    }

    /// The usual extension of its source files.
    pub fn extension(self) -> &'static str {
        self.usual_row().and_then(|row| row.extensions.words.iter().next()).unwrap_or("sh")
    }

    pub(super) fn grammar(self) -> &'static Grammar {
        self.usual_row().map_or(&PLAIN, |row| row.grammar)
    }

    /// Whether blocks end by indentation. Ruby's and Elixir's `end`, like a shell's `fi`, is nearly always lined up.
    pub fn is_indented(self) -> bool {
        matches!(self, Python | Ruby | Beam | Other)
    }

    pub fn of_manifest(name: &str) -> Option<Self> {
        LANGUAGES.iter().find(|row| row.manifests.has(name)).map(|row| row.language)
    }

    /// Whether a passing test run shows that the code builds, too.
    pub fn is_compiled(self) -> bool {
        matches!(self, Self::Rust | Self::Go | Self::Jvm | Self::DotNet | Self::Swift | Self::Haskell | Self::Zig)
    }

    /// Whether a file can use another by its type's name alone.
    pub fn imports_implicitly(self) -> bool {
        matches!(self, Self::Jvm | Self::DotNet | Self::Swift | Self::Ruby | Self::Php | Self::Beam | Self::OCaml)
    }
}
