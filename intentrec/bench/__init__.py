"""`intentrec bench`: public corpora, and the protocols of the two theses."""
