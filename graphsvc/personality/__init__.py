"""Personality: scores, the questionnaire, and applying a model to text."""
