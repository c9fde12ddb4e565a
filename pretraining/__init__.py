"""Makes every weight that intentrec ships. See docs/pretraining.md."""
