"""An online learner: one-step advantage actor-critic, with a network of its own."""

import torch
from torch import nn


class ActorCritic(nn.Module):
    """A logit for every action id, and a value."""

    def __init__(self, spec, width):
        super().__init__()
        self.features = nn.EmbeddingBag(len(spec.vocabulary.features), width, mode="sum")
        self.actor = nn.Linear(width, len(spec.vocabulary.actions))
        self.critic = nn.Linear(width, 1)
        nn.init.normal_(self.features.weight, std=0.1)

    def hidden(self, observations):
        features, values, _ = observations
        return self.features(features, per_sample_weights=values).relu()

    def forward(self, observations):
        """ArenaLab plays the legal action with the highest of these."""
        return self.actor(self.hidden(observations))


def train(games, seed, settings):
    """`games` is a Gymnasium vector environment, so the step after a game's last restarts it."""
    policy = ActorCritic(games.game_spec, settings["hidden"][0])
    optimizer = torch.optim.Adam(policy.parameters(), settings["learning_rate"])
    seen = games.tensors(games.reset()[0])
    acting = torch.ones(games.num_envs, dtype=torch.bool)
    while games.steps < settings["steps"]:
        legal, hidden = seen[2], policy.hidden(seen)
        logits = policy.actor(hidden).gather(1, legal.clamp(min=0)).masked_fill(legal < 0, -1e4)
        choice = torch.distributions.Categorical(logits=logits)
        places = choice.sample()
        observations, *results, _ = games.step(legal.gather(1, places[:, None])[:, 0].numpy())
        rewards, terminated, truncated = map(torch.from_numpy, results)
        seen = games.tensors(observations)
        with torch.no_grad():
            ahead = policy.critic(policy.hidden(seen))[:, 0] * ~terminated
        advantages = rewards + settings["discount"] * ahead - policy.critic(hidden)[:, 0]
        gains = choice.log_prob(places) * advantages.detach() + 0.05 * choice.entropy()
        optimizer.zero_grad()
        ((0.5 * advantages**2 - gains) * acting).mean().backward()
        optimizer.step()
        acting = ~(terminated | truncated)
    return policy
