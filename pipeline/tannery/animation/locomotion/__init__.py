"""Runs to any spot and stops on it: steps are chosen from takes, joined, steered and adjusted."""
