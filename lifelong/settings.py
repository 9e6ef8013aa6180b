"""What a user can choose about learning. Imports nothing heavy, so that help stays quick."""

from dataclasses import dataclass, field
from typing import Literal

from lifelong.errors import LifelongError

GIBBS_MODELS = ("lifelong", "lda", "ltm", "hd-ltm", "hw-ltm", "amc")
NEURAL_MODELS = ("ntm", "atm", "ecntm")
MODELS = (*GIBBS_MODELS, *NEURAL_MODELS)
SENTENCE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MIN_TOPICS, USUAL_TOPICS, MAX_TOPICS = 2, 15, 1000
MAX_SPARSITY = 0.95


@dataclass(frozen=True)
class Settings:
    """How to learn one domain."""

    model: str = "lifelong"
    topics: int | Literal["auto"] | None = None
    """None gives 15, or fewer for little text; "auto" chooses on held-out documents."""
    sweeps: int | None = None
    """Exactly this many Gibbs sweeps, or a network's epochs; None leaves it to the model."""
    seed: int = 0
    transfer: bool = True
    """Whether to use anything from other domains, their word vectors included."""
    construction: Literal["gsm", "gsb", "rsb"] = "gsm"
    """How ntm makes topic proportions: by softmax, or by plain or recurrent stick-breaking."""
    sparsity: float = 0.85
    """The share of ntm's topic-word weights that its L1 penalty drives to zero."""
    decoder: Literal["mixture", "gaussian", "free"] = "mixture"
    """What an ecntm topic is: Gaussians or one Gaussian over word vectors, or free of them."""
    sentence_model: str = SENTENCE_MODEL
    """The name or folder of ecntm's Sentence-BERT model, or "none"."""
    device: Literal["auto", "cpu", "cuda"] = field(default="auto", compare=False)
    """Where networks run. It belongs to the machine, so a change is no reason to learn again."""

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise LifelongError(f"no model is named {self.model!r}; choose {', '.join(MODELS)}")
        if self.topics not in (None, "auto", *range(MIN_TOPICS, MAX_TOPICS + 1)):
            raise LifelongError(f"topics must be auto or from {MIN_TOPICS} to {MAX_TOPICS}")
        if self.sweeps is not None and self.sweeps < 1:
            raise LifelongError("sweeps must be at least 1")
        if self.seed < 0:
            raise LifelongError("the seed must not be negative")
        if not 0 <= self.sparsity <= MAX_SPARSITY:
            raise LifelongError(f"sparsity must be from 0 to {MAX_SPARSITY}")
        if not self.sentence_model.strip():
            raise LifelongError('the sentence model must be a name, a folder or "none"')

    @property
    def reads_sentences(self) -> bool:
        """Whether the learner wants each document's sentence embedding."""
        return self.model == "ecntm" and self.sentence_model != "none"
