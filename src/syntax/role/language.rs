//! The ecosystems that files and checks belong to: their source files and the manifests that mark a package.

use serde::{Deserialize, Serialize};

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

/// Each language with its extensions and its manifests.
const LANGUAGES: &[(Language, &str, &str)] = &[
    (
        Language::Python,
        "py pyi pyx",
        "pyproject.toml setup.py setup.cfg pytest.ini tox.ini Pipfile manage.py requirements.txt",
    ),
    (Language::JavaScript, "js jsx mjs cjs ts tsx mts cts vue svelte astro", "package.json deno.json deno.jsonc"),
    (Language::Rust, "rs", "Cargo.toml"),
    (Language::Go, "go", "go.mod"),
    (
        Language::Jvm,
        "java kt scala groovy clj cljs cljc",
        "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts build.sbt project.clj deps.edn",
    ),
    (Language::DotNet, "cs fs vb razor", "*.csproj *.fsproj *.vbproj *.sln *.slnx"),
    (Language::Native, "c h cc cpp cxx hpp hh cu f90", "CMakeLists.txt meson.build configure.ac"),
    (Language::Swift, "swift m mm", "Package.swift *.xcodeproj"),
    (Language::Ruby, "rb rake", "Gemfile Rakefile"),
    (Language::Php, "php", "composer.json"),
    (Language::Beam, "ex exs erl hrl gleam", "mix.exs rebar.config gleam.toml"),
    (Language::Dart, "dart", "pubspec.yaml"),
    (Language::Haskell, "hs", "stack.yaml *.cabal"),
    (Language::OCaml, "ml mli", "dune-project"),
    (Language::Zig, "zig", "build.zig"),
    (Language::Perl, "pl pm t", "Makefile.PL cpanfile dist.ini"),
    (Language::Lua, "lua", ".busted *.rockspec"),
    (Language::R, "R r", "DESCRIPTION"),
    (Language::Julia, "jl", "Project.toml"),
    (Language::Nim, "nim", "*.nimble"),
    (Language::Crystal, "cr", "shard.yml"),
    (Language::D, "d", "dub.json dub.sdl"),
    (Language::Elm, "elm", "elm.json"),
    (Language::Solidity, "sol", "foundry.toml"),
    (Language::Terraform, "tf tfvars", "main.tf"),
];

impl Language {
    /// A manifest belongs to the language that it describes.
    pub fn of(path: &str) -> Self {
        Self::of_extension(extension(path)).or_else(|| Self::of_manifest(file_name(path))).unwrap_or(Self::Other)
    }

    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        LANGUAGES.iter().find(|(_, extensions, _)| Words(extensions).has(extension)).map(|(language, ..)| *language)
    }

    /// The usual extension of its source files.
    pub fn extension(self) -> &'static str {
        let row = LANGUAGES.iter().find(|(language, ..)| *language == self);
        row.and_then(|(_, extensions, _)| extensions.split(' ').next()).unwrap_or("sh")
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
