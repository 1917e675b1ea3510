"""The trusted core: it alone gives verdicts, and only for evidence that it has checked."""
