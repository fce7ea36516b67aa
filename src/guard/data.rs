//! Commands that empty or drop a database.

use super::call::Call;
use super::rule::Rule;
use super::rule::Trigger::{Programs, Shapes};
use super::shape::shape;
use super::sql;
use crate::config::Decision::Ask;
use crate::words::{Words, tidy};

const SQL_CLIENTS: &str = "psql pgcli mysql mariadb mysqlsh mycli sqlite3 sqlite litecli duckdb clickhouse \
    clickhouse-client cockroach sqlcmd invoke-sqlcmd sqlplus cqlsh usql snowsql snow trino presto beeline influx bq \
    turso wrangler prisma manage.py heroku supabase pscale sqlite-utils sql";
const RAILS_RESETS: &str =
    "db:drop* db:reset* db:purge* db:migrate:reset db:truncate_all db:schema:load db:seed:replant";

pub const RULES: &[Rule] = &[
    Rule {
        id: "data.drop",
        decision: Ask,
        harm: "This drops or empties a database, table or collection, and only a backup brings the data back.",
        safer: "Dump it first, or work on a scratch database.",
        stops: &[
            "psql -c 'DROP TABLE users'",
            "echo 'truncate invoices;' | mysql billing",
            "sqlite3 app.db 'DELETE FROM users'",
            "mongosh shop --eval 'db.dropDatabase()'",
            "redis-cli -n 2 flushdb",
            "dropdb shop",
        ],
        passes: &[
            "psql -c \"SELECT 'DROP TABLE users' -- drop table\"",
            "mysql -e 'SELECT TRUNCATE(price, 2) FROM items; FLUSH PRIVILEGES'",
            "sqlite3 app.db 'DELETE FROM users WHERE id = 7'",
        ],
        triggers: &[
            Programs(SQL_CLIENTS, |call| !is_scratch(call) && scripts(call).iter().any(|text| sql::destroys(text))),
            Programs("mongo mongosh", |call| scripts(call).iter().any(|text| sql::destroys_documents(text))),
            Programs("redis-cli valkey-cli keydb-cli", flushes),
            Shapes(&[
                shape("dropdb pg_dropcluster").unless("--version -V"),
                shape("mysqladmin mariadb-admin").later("drop"),
                shape("mongorestore").with("--drop"),
                shape("heroku").then("pg:reset"),
                shape("turso").then("db").then("destroy"),
                shape("pscale").then("database").then("delete"),
                shape("wp").then("db").then("drop reset clean"),
            ]),
        ],
    },
    Rule {
        id: "data.reset",
        decision: Ask,
        harm: "This resets the database that the project is connected to, and every row goes with it.",
        safer: "Migrate forward instead, or confirm which database this is.",
        stops: &[
            "pnpm prisma migrate reset",
            "bin/rails db:drop",
            "php artisan migrate:fresh",
            "python manage.py flush",
        ],
        passes: &["npx prisma migrate deploy", "php artisan migrate --force", "rails db:migrate", "mix ecto.migrate"],
        triggers: &[Shapes(&[
            shape("prisma").then("migrate").then("reset"),
            shape("prisma").then("db").then("push").with("--force-reset --accept-data-loss"),
            shape("supabase").then("db").then("reset"),
            shape("rails rake").later(RAILS_RESETS).unless("-T -D -n --tasks"),
            shape("artisan").then("migrate:fresh migrate:reset migrate:refresh db:wipe"),
            shape("ace").then("migration:fresh migration:reset migration:refresh db:wipe db:truncate"),
            shape("console").then("doctrine:database:drop doctrine:schema:drop d:d:d d:s:d"),
            shape("manage.py django-admin django").then("flush reset_db reset_schema"),
            shape("manage.py django-admin django").then("migrate").then("*").then("zero").unless("--plan --fake"),
            shape("alembic").then("downgrade").then("base").unless("--sql"),
            shape("flask").then("db").then("downgrade").then("base"),
            shape("mix").later("ecto.drop* ecto.reset*"),
            shape("mix").then("ecto.rollback").with("--all"),
            shape("sequelize sequelize-cli").then("db:drop db:migrate:undo:all"),
            shape("typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm")
                .then("schema:drop schema:fresh migration:fresh"),
            shape("knex").then("migrate:rollback").with("--all"),
            shape("drizzle-kit").then("push").with("--force"),
            shape("diesel sqlx").then("database db").then("reset drop"),
            shape("cargo").then("sqlx").then("database db").then("reset drop"),
            shape("dotnet").then("ef").then("database").then("drop"),
            shape("dotnet-ef").then("database").then("drop"),
            shape("flyway").then("clean"),
            shape("mvn mvnw gradle gradlew").later("flyway:clean flywayClean liquibase:dropAll"),
            shape("liquibase").then("drop-all dropAll"),
            shape("dbmate migrate").then("drop"),
            shape("goose").later("reset"),
            shape("atlas").then("schema").then("clean"),
            shape("npm pnpm yarn bun").then("run").then("db:reset db:drop"),
            shape("pnpm yarn bun").then("db:reset db:drop"),
        ])],
    },
];

/// Every text that the client may take for statements: arguments, values of flags, and standard input.
fn scripts(call: &Call) -> Vec<String> {
    let value = |arg: &String| match arg.strip_prefix("--") {
        Some(long) if !long.starts_with(' ') => long.split_once('=').map(|(_, value)| value.to_owned()),
        None if arg.starts_with('-') => arg.get(2..).map(str::to_owned),
        _ => Some(arg.clone()),
    };
    let substituted = call.sources().flat_map(|source| source.input());
    call.args.iter().filter_map(value).chain(call.input()).chain(substituted).collect()
}

fn is_scratch(call: &Call) -> bool {
    let is_temporary = |file: &str| {
        let path = tidy(file.as_ref());
        let scene = call.line.scene;
        (path.starts_with("/tmp") || path.starts_with(&scene.shell.temp)) && !path.starts_with(scene.project)
    };
    call.is("sqlite3 duckdb") && call.options("").first().is_some_and(|file| file == ":memory:" || is_temporary(file))
}

fn flushes(call: &Call) -> bool {
    let is_flush = |word: &str| Words("flushall flushdb").has(&word.to_lowercase());
    let options = call.options("-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --pattern --cluster");
    let command = if options.has("--cluster") { options.texts().next_back() } else { options.first() };
    let is_fed_keys = call.has_arg("del DEL unlink UNLINK") && call.command.wrappers.iter().any(|name| name == "xargs");
    let has_flush = |text: &String| text.lines().filter_map(|line| line.split_whitespace().next()).any(is_flush);
    command.is_some_and(is_flush) || is_fed_keys || call.input().iter().any(has_flush)
}
