"""Feeds, interests, similar users and audience insight from users, posts and likes."""
