"""Drawing, and the charts that both games have."""
