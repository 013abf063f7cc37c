"""The steps of scripts/train_ranker.py."""
