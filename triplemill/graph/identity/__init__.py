"""Which mentions are one entity. docs/identity.md gives the rules."""
