"""The entry points for writing. Each is committed before it answers; an unknown id gives null."""

from datetime import datetime

import strawberry
from strawberry import ID

from graphsvc.api.context import Info
from graphsvc.api.cost import ANALYSIS
from graphsvc.api.schema.links import user_handle
from graphsvc.api.schema.personality import Personality
from graphsvc.api.schema.posts import Brand, Post
from graphsvc.api.schema.profiles import UserInput, user_properties
from graphsvc.api.schema.users import User
from graphsvc.domain.feed import BrandCard
from graphsvc.services import people, posts, traits
from graphsvc.services.directory import posts_by_id
from graphsvc.services.feedback import Action, give_feedback


@strawberry.type
class Feedback:
    user_id: ID
    post_id: ID
    changed: bool = strawberry.field(description="False when it was so already.")


@strawberry.type
class DeletedPost:
    id: ID


@strawberry.type
class ErasedUser:
    id: ID
    posts: int = strawberry.field(description="How many posts were erased with them.")


@strawberry.input(description="On a post that exists, what is left out stays as it is.")
class PostInput:
    id: ID
    text: str | None = None
    brand_id: ID | None = None
    author_id: ID | None = None
    created_at: datetime | None = strawberry.field(default=None, description="Now, unless given.")
    url: str | None = None
    tags: list[str] | None = None
    candidate: bool | None = strawberry.field(
        default=None, description="Unless given: true, except with an author and no brand."
    )


@strawberry.input
class BrandInput:
    id: ID
    name: str | None = None
    industry: str | None = None


async def _feedback(info: Info, action: Action, user_id: str, post_id: str) -> Feedback | None:
    info.context.require_self(user_id)
    return await info.context.run(give_feedback, action, user_id, post_id)


@strawberry.type
class Mutation:
    @strawberry.field(description="Counts in the very next feed. A first like creates the user.")
    async def like(self, info: Info, user_id: ID, post_id: ID) -> Feedback | None:
        return await _feedback(info, "like", user_id, post_id)

    @strawberry.field
    async def unlike(self, info: Info, user_id: ID, post_id: ID) -> Feedback | None:
        return await _feedback(info, "unlike", user_id, post_id)

    @strawberry.field(description="The user is not offered this post again.")
    async def dismiss(self, info: Info, user_id: ID, post_id: ID) -> Feedback | None:
        return await _feedback(info, "dismiss", user_id, post_id)

    @strawberry.field(description="Creates or updates a post. It can be recommended at once.")
    async def add_post(self, info: Info, post: PostInput) -> Post | None:
        await info.context.run(posts.add_post, posts.NewPost(**vars(post)))
        return await info.context.load(posts_by_id, post.id)

    @strawberry.field
    async def delete_post(self, info: Info, id: ID) -> DeletedPost | None:
        return DeletedPost(id=id) if await info.context.run(posts.delete_post, id) else None

    @strawberry.field(description="Creates or updates a brand.")
    async def save_brand(self, info: Info, brand: BrandInput) -> Brand | None:
        return await info.context.run(posts.save_brand, BrandCard(**vars(brand)))

    @strawberry.field(description="Creates or updates a user.")
    async def save_user(self, info: Info, user: UserInput) -> User | None:
        await info.context.run(people.save_user, user.id, user_properties(user), user.interests)
        return user_handle(user.id)

    @strawberry.field(description="Scores the questionnaire and stores the traits as supplied.")
    async def submit_questionnaire(self, info: Info, user_id: ID, answers: list[int]) -> Personality | None:
        info.context.require_self(user_id)
        return await info.context.run(traits.save_questionnaire, user_id, answers)

    @strawberry.field(description="Opting out drops what was inferred about them.", metadata=ANALYSIS)
    async def set_opt_out(self, info: Info, user_id: ID, opted_out: bool) -> User | None:
        info.context.require_self(user_id)
        known = await info.context.run(people.set_opt_out, user_id, opted_out)
        return user_handle(user_id) if known else None

    @strawberry.field(description="Removes them, their posts and all that was derived. It cannot be undone.")
    async def erase_user(self, info: Info, id: ID) -> ErasedUser | None:
        erased = await info.context.run(people.erase_user, id)
        return None if erased is None else ErasedUser(id=id, posts=erased)

    @strawberry.field(description="A token for a browser, which reaches only this user.")
    def create_token(self, info: Info, user_id: ID, seconds: int = 3600) -> str | None:
        return info.context.services.credentials.issue(user_id, seconds)
