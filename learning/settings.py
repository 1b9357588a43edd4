"""The learners' hyperparameters. Importing them does not load torch."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from arenalab._settings import Settings

Widths = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(min_length=1)]

_ROW_WIDTH = 32


class NetworkSettings(Settings):
    """The shape of a Q-network."""

    hidden: Widths = (128, 64)
    """The width of each hidden layer."""
    dueling: bool = True
    """Score an action as the state's value plus the action's advantage."""
    centre_advantages: bool = False
    """Subtract the legal actions' mean advantage. That sends noise to actions not taken."""
    share_parts: bool = True
    """Tie the weights of features, and of actions, that share a part, such as an item's kind."""
    standardise: bool = True
    """Centre the features, and widen those that vary little, by a sample taken before training."""
    # Left out of dumps at its default, so that checkpoints from before this key are still resumed.
    row_width: int = Field(
        default=_ROW_WIDTH, ge=0, le=1024, repr=False, exclude_if=lambda width: width == _ROW_WIDTH
    )
    """The width of a monster's or an item's vector in `dungeon`. 0 takes the flat network there."""

    def network(self) -> "NetworkSettings":
        """These settings without those that a subclass adds."""
        return NetworkSettings(**self.model_dump(include=set(NetworkSettings.model_fields)))


class LearnerSettings(NetworkSettings):
    """What online and offline training have in common."""

    batch_size: int = Field(default=512, ge=1, le=65_536)
    """Transitions in one update."""
    learning_rate: float = Field(default=0.01, gt=0)
    """Adam's step size at the start."""
    learning_rate_decay: float = Field(default=0.9, ge=0, le=1)
    """The share of the step size that is gone, linearly, by the last update."""
    adam_epsilon: float = Field(default=0.02, gt=0)
    """Gradients below this take smaller steps, which keeps rare terms from fitting noise."""
    feature_decay: float = Field(default=0.15, ge=0)
    """Each update takes this, times the step size, as a share off every feature's vector."""
    feature_sparsity: float = Field(default=0.07, ge=0)
    """Each update also shortens every feature's vector by this, times the step size."""
    discount: float = Field(default=0.99, ge=0, le=1)
    """The weight of a reward that comes one action later."""
    n_steps: int = Field(default=3, ge=1, le=1000)
    """Rewards summed before the target network's estimate takes over."""
    huber_delta: float = Field(default=10, gt=0)
    """Errors beyond this count linearly. Below the size of the rewards it biases the values."""
    advantage_learning: float = Field(default=0.7, ge=0, lt=1)
    """The share of its gap to the best action that an action's target is lowered by."""
    target_interval: int = Field(default=10, ge=1)
    """Updates between copies to the target network."""
    averaging: float = Field(default=0.1, ge=0, le=1)
    """The model is the mean of the weights over this last share of training; 0 keeps the last."""
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """`cpu`, `cuda`, `cuda:N`, `mps`, or `auto` for CUDA where there is a GPU."""
    threads: int = Field(default=1, ge=1, le=256)
    """Torch's CPU threads."""


PPO_DEFAULTS = {
    "hidden": (128, 64),
    "actors": 1024,
    "learning_rate": 0.004,
    "adam_epsilon": 1e-4,
    "discount": 0.999,
    "feature_decay": 0.1,
    "feature_sparsity": 0,
    "imitation": 0.1,
}


class OnlineSettings(LearnerSettings):
    """Masked dueling double DQN, or PPO. The defaults are those of `dqn`."""

    hidden: Widths = (256, 64)
    """The width of each hidden layer."""
    advantage_learning: float = Field(default=0.9, ge=0, lt=1)
    """The share of its gap to the best action that a target is lowered by. It is higher than
    offline, where CQL's penalty already widens the gaps."""
    steps: int = Field(default=1_000_000, ge=1)
    """Actions to take, over all games together."""
    actors: int = Field(default=256, ge=1, le=4096)
    """Games played side by side."""
    samples_per_step: float = Field(default=4, gt=0)
    """Transitions replayed for each action taken after the warm-up."""
    replay_size: int = Field(default=1_000_000, ge=1)
    """The most recent observations that are kept for replay."""
    warm_up: float = Field(default=0.02, ge=0, lt=1)
    """The share of the steps taken before the first update."""
    final_epsilon: float = Field(default=0.1, ge=0, le=1)
    """The chance of a random legal action, once it has fallen from 1."""
    exploration: float = Field(default=0.1, gt=0, le=1)
    """The share of the steps over which epsilon falls, linearly."""
    cut_returns: bool = True
    """End an n-step return before a random action, as in Watkins's Q(lambda)."""
    target_share: float = Field(default=0, ge=0, le=1)
    """Lengthens `target_interval` to this share of the steps, if that is longer."""

    # A checkpoint's name and identity leave out the keys below where they are not used, so that
    # checkpoints which were written before these keys existed are still resumed.
    imitation: float = Field(default=1, ge=0, repr=False)
    """DQN: the reward that one logit of its guide is worth. PPO: the weight of copying."""
    focus: float = Field(default=0, ge=0, le=1, repr=False)
    """The share of an always beaten opponent's seeds that are passed over, for harder ones."""
    algorithm: Literal["dqn", "ppo"] = Field(default="dqn", repr=False)
    """`ppo` changes some other keys' defaults, and ignores those of Q-learning. A profile also
    takes your own, as `module:callable`, with its `options`."""
    horizon: int = Field(default=16, ge=1, le=10_000, repr=False)
    """PPO: actions in every game between two rounds of updates."""
    epochs: int = Field(default=3, ge=1, le=100, repr=False)
    """PPO: times that each action is learned from."""
    gae_lambda: float = Field(default=0.6, ge=0, le=1, repr=False)
    """PPO: 0 judges an action by the critic's next value, and 1 by all the rewards that follow."""
    entropy: float = Field(default=0.02, ge=0, repr=False)
    """PPO: the weight of the bonus for a policy that keeps trying other actions."""
    teacher: str | None = Field(default=None, repr=False, exclude_if=lambda name: name is None)
    """PPO: a scripted policy, such as `expert`, whose choices it copies in the games it plays."""
    practice: dict[str, Any] = Field(
        default_factory=dict, exclude_if=lambda keys: not keys, repr=False
    )
    """Keys of the scenario that differ while it trains, such as a higher `danger`."""

    @model_validator(mode="before")
    @classmethod
    def _with_ppo_defaults(cls, given: Any) -> Any:
        is_ppo = isinstance(given, Mapping) and given.get("algorithm") == "ppo"
        return {**PPO_DEFAULTS, **given} if is_ppo else given

    @model_validator(mode="after")
    def _only_ppo_has_a_teacher(self) -> Self:
        if self.teacher is not None and self.algorithm != "ppo":
            raise ValueError('teacher: only a learner with algorithm = "ppo" can have one.')
        return self

    def in_use(self, warm: bool) -> dict[str, Any]:
        """The keys that decide a training, with or without a model to start from."""
        is_ppo = self.algorithm == "ppo"
        used = dict.fromkeys(("algorithm", "horizon", "epochs", "gae_lambda", "entropy"), is_ppo)
        used |= {"imitation": warm or is_ppo, "focus": self.focus > 0}
        return self.model_dump(mode="json", exclude={key for key in used if not used[key]})


PAPER_DQN = OnlineSettings(
    # Stated by Campbell and Verbrugge (2017). They train for 2M steps on all items.
    steps=1_000_000,
    hidden=(128, 64),
    dueling=True,
    centre_advantages=True,
    learning_rate=1e-3,
    discount=0.9,
    final_epsilon=0,
    exploration=1,
    replay_size=1_000_000,
    # From the authors' later code.
    huber_delta=1,
    warm_up=0.1,
    target_interval=1,
    target_share=0.01,
    # Not stated, so our choice.
    batch_size=256,
    samples_per_step=8,
    # Our additions, switched off.
    share_parts=False,
    adam_epsilon=1e-8,
    feature_decay=0,
    feature_sparsity=0,
    standardise=False,
    learning_rate_decay=0,
    n_steps=1,
    advantage_learning=0,
    averaging=0,
)


class OfflineSettings(LearnerSettings):
    """Masked learning from logs with d3rlpy."""

    algorithm: Literal["bc", "dqn", "cql", "bcq", "iql", "sac"] = "cql"
    """Cloning, double DQN, conservative, batch-constrained or implicit Q-learning, or SAC. A
    profile also takes your own, as `module:callable`, with its `options`."""
    updates: int = Field(default=4000, ge=1)
    """Gradient steps."""
    learning_rate: float = Field(default=0.004, gt=0)
    """Adam's step size at the start."""
    adam_epsilon: float = Field(default=0.002, gt=0)
    """Gradients below this take smaller steps. A log-probability's are smaller than a value's."""
    alpha: float = Field(default=0.1, ge=0)
    """The weight of CQL's penalty on actions that the logs do not take, or SAC's temperature."""
    zero_rewards: bool = False
    """Learn as if every reward were 0: the control that tells learning from imitation."""
    fqe_updates: int = Field(default=0, ge=0)
    """Gradient steps of fitted-Q evaluation, which uses the true rewards; 0 makes no estimate."""

    # As online, a checkpoint's name and identity leave these out where they are not used.
    best_share: float = Field(default=1, gt=0, le=1, repr=False)
    """Learn only from this share of the episodes: those of highest return against each opponent."""
    expectile: float = Field(default=0.7, ge=0.5, lt=1, repr=False)
    """IQL: at 0.5 a state is worth the logged actions' mean, and near 1 the best of them."""
    beta: float = Field(default=3, ge=0, repr=False)
    """IQL: the policy copies an action with the weight exp(beta * advantage). 0 is cloning."""

    def in_use(self) -> dict[str, Any]:
        """The keys that decide a training."""
        used = dict.fromkeys(("expectile", "beta"), self.algorithm == "iql")
        used["best_share"] = self.best_share < 1
        return self.model_dump(mode="json", exclude={key for key in used if not used[key]})


_CLONING = {"algorithm": "bc", "feature_decay": 0, "feature_sparsity": 0}
OFFLINE_PRESETS: dict[str, dict[str, Any]] = {
    "offline_bc": _CLONING,
    "offline_filtered_bc": _CLONING | {"best_share": 0.1},
    "offline_dqn": {"algorithm": "dqn"},
    "offline_cql": {"algorithm": "cql"},
    "offline_bcq": {"algorithm": "bcq"},
    "offline_iql": {"algorithm": "iql"},
}
"""The keys that these learners' names imply."""
