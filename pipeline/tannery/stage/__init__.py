"""The Stage: a live preview engine. Importing this package loads neither Qt nor pygfx."""
