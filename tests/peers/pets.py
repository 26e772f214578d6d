"""A FastAPI app with a union, an upload and a nullable PATCH. gx imports it from its own /openapi.json."""

from typing import Annotated, Literal

from fastapi import FastAPI, Form, UploadFile
from pydantic import BaseModel, Field


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int = Field(ge=1, le=9)


class Dog(BaseModel):
    kind: Literal["dog"]
    tricks: list[str] = []


class Profile(BaseModel):
    nickname: str | None = None
    age: int | None = None


class Upload(BaseModel):
    name: str | None
    content: list[int]
    caption: str


app = FastAPI(generate_unique_id_function=lambda route: route.name)
profile = Profile(nickname="Rex", age=3)


@app.post("/pets")
def echo_pet(pet: Annotated[Cat | Dog, Field(discriminator="kind")]) -> Cat | Dog:
    return pet


@app.post("/photos")
async def add_photo(photo: UploadFile, caption: Annotated[str, Form()]) -> Upload:
    return Upload(name=photo.filename, content=list(await photo.read()), caption=caption)


@app.patch("/profile")
def change_profile(changes: Profile) -> Profile:
    return profile.model_copy(update=changes.model_dump(exclude_unset=True))
