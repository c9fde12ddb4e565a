"""Word-sense augmentation (Garg, 2018): more sentences from the declared ones, through WordNet."""

from intentrec.augment.selection import Generated, generate

__all__ = ["Generated", "generate"]
