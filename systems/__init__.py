"""Coreference resolvers, and the interface that they and users' own systems share."""

from systems.base import Resolution, System, TrainingDocument, TrainingSet
from systems.view import View, view_of

__all__ = ["Resolution", "System", "TrainingDocument", "TrainingSet", "View", "view_of"]
