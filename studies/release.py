"""This release's number. The wheel takes its version from here."""

VERSION = "0.2.0"
