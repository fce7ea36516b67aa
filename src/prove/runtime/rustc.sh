#!/bin/sh
# Cargo starts the compiler through this, since the switches would fail a project that denies warnings.
exec "$@" --cap-lints allow
