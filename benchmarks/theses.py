"""The theses' systems and the peers, under the protocols of `intentrec bench`."""

import click
from peers.environments import PEERS
from reference import features
from reference.attention import shallow_attention, tuned_gpt
from reference.linear import bag, grouped_tfidf, logistic, mean_of, svm, tfidf
from reference.peer import peer
from reference.slot_gated import slot_gated

from intentrec.bench.protocols import intentrec_system
from intentrec.cli.bench import experiment_options, report
from intentrec.errors import IntentRecError

VECTORS = mean_of(features.word_vectors)
SYSTEMS = {
    "unigram": svm(bag()),
    "bigram": svm(bag(2)),
    "unigram+bigram-tfidf": svm(bag(), tfidf(words=2, terms=256)),
    "tfidf": svm(tfidf()),
    "tfidf-grouped": grouped_tfidf,
    "vectors": svm(VECTORS),
    "unigram+vectors": svm(bag(), VECTORS),
    "tfidf+vectors": svm(tfidf(), VECTORS),
    # Eight heads do not divide 300 dimensions.
    "rtsac": shallow_attention(features.word_vectors, heads=6, rate=3e-3),
    "gpt-bottleneck": svm(mean_of(features.gpt_values, standardized=True)),
    "gpt-tuned": tuned_gpt,
    "gpt-attention": shallow_attention(features.gpt_tokens),
    "bert-attention": shallow_attention(features.bert_layer_11),
    "logistic": logistic,
    "slot-gated": slot_gated(),
    "slot-gated+similar": slot_gated(similar=True),
    "slot-gated+dissimilar": slot_gated(dissimilar=True),
    "slot-gated+both": slot_gated(similar=True, dissimilar=True),
    **{name: peer(name) for name in PEERS},
    "intentrec": intentrec_system(),
}


@click.command(help=f"{__doc__}\n\nSystems: {', '.join(SYSTEMS)}.")
@click.option("--systems", "-s", "names", required=True, help="Names, separated by commas.")
@experiment_options
def main(names: str, **options) -> None:
    if unknown := set(names.split(",")) - SYSTEMS.keys():
        raise click.UsageError(f"There is no system {min(unknown)!r}. Choose from: {', '.join(SYSTEMS)}.")
    try:
        report({name: SYSTEMS[name] for name in names.split(",")}, {}, **options)
    except IntentRecError as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
