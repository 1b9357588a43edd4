"""A Decision Transformer (Chen et al., 2021): it predicts the action that earns a wanted return.

One token holds a step's return to go, observation and last action, where the paper has three.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional


class DecisionTransformer(nn.Module):
    """Scores the legal actions from the last `context` steps."""

    def __init__(self, spec, width, context, target):
        super().__init__()
        features, actions = len(spec.vocabulary.features), len(spec.vocabulary.actions)
        self.context, self.target, self.scale = context, target, max(abs(target), 1)
        self.features = nn.EmbeddingBag(features, width, mode="sum")
        self.last_actions = nn.Embedding(actions + 1, width)  # row 0 stands for none
        self.timesteps = nn.Embedding(spec.max_steps, width)
        self.returns = nn.Linear(1, width)
        layer = nn.TransformerEncoderLayer(
            width, 2, 2 * width, 0, batch_first=True, norm_first=True
        )
        self.layers = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        self.actions = nn.Embedding(actions, width)
        self.register_buffer("causal", nn.Transformer.generate_square_subsequent_mask(context))
        for table in (self.features, self.last_actions, self.timesteps, self.actions):
            nn.init.normal_(table.weight, std=0.1)

    def tokens(self, features, values, last_actions, returns_to_go, timesteps):
        """A vector for each step, of a batch of steps or of sequences."""
        seen = self.features(features.flatten(0, -2), per_sample_weights=values.flatten(0, -2))
        return (
            seen.unflatten(0, timesteps.shape)
            + self.last_actions(last_actions + 1)
            + self.returns(returns_to_go[..., None] / self.scale)
            + self.timesteps(timesteps.clamp(max=self.timesteps.num_embeddings - 1))
        )

    def scores(self, hidden, legal):
        """A score for each entry of `legal`."""
        scores = (hidden @ self.actions.weight.T).gather(-1, legal.clamp(min=0))
        return scores.masked_fill(legal < 0, -1e4)

    def forward(self, observations, state, last_action, last_reward):
        """One step of play. A game's state is its last tokens, its steps and its rewards so far."""
        features, values, legal = observations
        games = torch.arange(len(legal))
        if state is None:
            window = torch.zeros(len(games), self.context, self.actions.embedding_dim)
            state = window, torch.zeros_like(games), torch.zeros(len(games))
        window, steps, earned = state
        earned = earned + last_reward
        window = torch.where(steps[:, None, None] < self.context, window, window.roll(-1, 1))
        place = steps.clamp(max=self.context - 1)
        window[games, place] = self.tokens(
            features, values, last_action, self.target - earned, steps
        )
        hidden = self.layers(window, self.causal)[games, place]
        return self.scores(hidden, legal), (window, steps + 1, earned)


def train(data, seed, settings):
    """Its options are `context`, and the `quantile` of the logged returns that it plays for."""
    context = settings.get("context", 8)
    target = float(np.quantile(data.episode_returns, settings.get("quantile", 0.9)))
    policy = DecisionTransformer(data.game_spec, settings["hidden"][0], context, target)
    optimizer = torch.optim.AdamW(policy.parameters(), settings["learning_rate"])
    for step in range(1, settings["updates"] + 1):
        batch = data.sample_sequences(settings["batch_size"], context)
        features, values, legal = batch.observations
        tokens = policy.tokens(
            features, values, batch.last_actions, batch.returns_to_go, batch.timesteps
        )
        scores = policy.scores(policy.layers(tokens, policy.causal), legal)
        loss = functional.cross_entropy(scores[batch.mask], batch.choices[batch.mask])
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(policy.parameters(), 1)
        optimizer.step()
        if step % max(settings["updates"] // 5, 1) == 0:
            data.log(step, policy, loss=loss.item())
    return policy
