//! The ecosystems that files and checks belong to: their source files, manifests and grammars.

use serde::{Deserialize, Serialize};

use self::Language::*;
use super::grammar::*;
use crate::words::{Words, extension, file_name};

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

/// A language, the extensions of its files, how those are written, and the manifests that mark a package.
type LanguageRow = (Language, &'static str, &'static Grammar, &'static str);

/// A language's first row is its usual one.
const LANGUAGES: &[LanguageRow] = &[
    (
        Python,
        "py pyi pyx",
        &PYTHON,
        "pyproject.toml setup.py setup.cfg pytest.ini tox.ini Pipfile manage.py requirements.txt",
    ),
    (JavaScript, "js jsx mjs cjs ts tsx mts cts", &JAVASCRIPT, "package.json deno.json deno.jsonc"),
    (JavaScript, "vue svelte astro", &PLAIN, ""),
    (Rust, "rs", &RUST, "Cargo.toml"),
    (Go, "go", &GO, "go.mod"),
    (Jvm, "java kt groovy", &JAVA, "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts"),
    (Jvm, "scala", &SCALA, "build.sbt"),
    (Jvm, "clj cljs cljc", &PLAIN, "project.clj deps.edn"),
    (DotNet, "cs", &CSHARP, "*.csproj *.sln *.slnx"),
    (DotNet, "fs vb razor", &PLAIN, "*.fsproj *.vbproj"),
    (Native, "c h cc cpp cxx hpp hh cu", &C, "CMakeLists.txt meson.build configure.ac"),
    (Native, "f90", &PLAIN, ""),
    (Swift, "swift m mm", &SWIFT, "Package.swift *.xcodeproj"),
    (Ruby, "rb rake", &RUBY, "Gemfile Rakefile"),
    (Php, "php", &PHP, "composer.json"),
    (Beam, "ex exs", &ELIXIR, "mix.exs"),
    (Beam, "erl hrl gleam", &PLAIN, "rebar.config gleam.toml"),
    (Dart, "dart", &DART, "pubspec.yaml"),
    (Haskell, "hs", &DASHES, "stack.yaml *.cabal"),
    (OCaml, "ml mli", &PLAIN, "dune-project"),
    (Zig, "zig", &SLASHES, "build.zig"),
    (Perl, "pl pm t", &HASH, "Makefile.PL cpanfile dist.ini"),
    (Lua, "lua", &DASHES, ".busted *.rockspec"),
    (R, "R r", &HASH, "DESCRIPTION"),
    (Julia, "jl", &HASH, "Project.toml"),
    (Nim, "nim", &HASH, "*.nimble"),
    (Crystal, "cr", &HASH, "shard.yml"),
    (D, "d", &SLASHES, "dub.json dub.sdl"),
    (Elm, "elm", &DASHES, "elm.json"),
    (Solidity, "sol", &SLASHES, "foundry.toml"),
    (Terraform, "tf tfvars", &HASH, "main.tf"),
    (Other, "sh bash bats", &SHELL, ""),
    (Other, "zsh ps1", &HASH, ""),
    (Other, "sql", &DASHES, ""),
    (Other, "proto", &SLASHES, ""),
];

fn row_of(extension: &str) -> Option<&'static LanguageRow> {
    LANGUAGES.iter().find(|(_, extensions, ..)| Words(extensions).has(extension))
}

impl Grammar {
    pub fn of(path: &str) -> &'static Self {
        row_of(extension(path)).map_or(&PLAIN, |&(_, _, grammar, _)| grammar)
    }
}

impl Language {
    /// A manifest belongs to the language that it describes.
    pub fn of(path: &str) -> Self {
        Self::of_extension(extension(path)).or_else(|| Self::of_manifest(file_name(path))).unwrap_or(Self::Other)
    }

    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        row_of(extension).map(|&(language, ..)| language)
    }

    fn usual_row(self) -> Option<&'static LanguageRow> {
        LANGUAGES.iter().find(|(language, ..)| *language == self)
    }

    /// The usual extension of its source files.
    pub fn extension(self) -> &'static str {
        self.usual_row().and_then(|(_, extensions, ..)| extensions.split(' ').next()).unwrap_or("sh")
    }

    pub(super) fn grammar(self) -> &'static Grammar {
        self.usual_row().map_or(&PLAIN, |&(_, _, grammar, _)| grammar)
    }

    /// Whether blocks end by indentation. Ruby's and Elixir's `end`, like a shell's `fi`, is nearly always lined up.
    pub fn is_indented(self) -> bool {
        matches!(self, Python | Ruby | Beam | Other)
    }

    pub fn of_manifest(name: &str) -> Option<Self> {
        LANGUAGES.iter().find(|(.., manifests)| Words(manifests).has(name)).map(|(language, ..)| *language)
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
