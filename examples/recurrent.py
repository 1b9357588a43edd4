"""A recurrent learner: a GRU that copies the logged actions, with each episode as its context."""

import torch
from torch import nn
from torch.nn import functional


class Recurrent(nn.Module):
    """Scores the legal actions from the observation, the last action and a hidden state."""

    def __init__(self, spec, width):
        super().__init__()
        features, actions = len(spec.vocabulary.features), len(spec.vocabulary.actions)
        self.features = nn.EmbeddingBag(features, width, mode="sum")
        self.last_actions = nn.Embedding(actions + 1, width)  # row 0 stands for none
        self.memory = nn.GRU(width, width, batch_first=True)
        self.actions = nn.Embedding(actions, width)
        for table in (self.features, self.last_actions, self.actions):
            nn.init.normal_(table.weight, std=0.1)

    def unroll(self, observations, last_actions, state=None):
        """The scores of whole sequences, and the state after them."""
        features, values, legal = observations
        seen = self.features(features.flatten(0, 1), per_sample_weights=values.flatten(0, 1))
        seen = (seen.unflatten(0, legal.shape[:2]) + self.last_actions(last_actions + 1)).relu()
        remembered, state = self.memory(seen, state)
        scores = ((seen + remembered) @ self.actions.weight.T).gather(2, legal.clamp(min=0))
        return scores.masked_fill(legal < 0, -1e4), state

    def forward(self, observations, state, last_action):
        """One step of play. ArenaLab keeps a row of `state` for each running game."""
        step = [part[:, None] for part in observations]
        scores, state = self.unroll(
            step, last_action[:, None], None if state is None else state[None]
        )
        return scores[:, 0], state[0]


def train(data, seed, settings):
    """Behaviour cloning on whole episodes. `batch_size` counts episodes."""
    policy = Recurrent(data.game_spec, settings["hidden"][0])
    optimizer = torch.optim.Adam(policy.parameters(), settings["learning_rate"])
    for step in range(1, settings["updates"] + 1):
        batch = data.sample_sequences(settings["batch_size"])
        scores, _ = policy.unroll(batch.observations, batch.last_actions)
        loss = functional.cross_entropy(scores[batch.mask], batch.choices[batch.mask])
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(policy.parameters(), 1)
        optimizer.step()
        if step % max(settings["updates"] // 5, 1) == 0:
            data.log(step, policy, loss=loss.item())
    return policy
