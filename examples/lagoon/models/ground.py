from dataclasses import dataclass
from uuid import UUID


@dataclass(frozen=True)
class Ground:
    id: UUID
    distance: int  # the fuel that a trip there costs, in fish
