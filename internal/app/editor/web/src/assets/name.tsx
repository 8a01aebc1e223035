import { baseName, folderOf } from "./list";

/** An asset's name over its folder, in at most three lines. */
export function AssetName({ name }: { name: string }) {
  return (
    <div class="asset-name">
      <span class="name">{baseName(name)}</span>
      <small class="folder">
        <bdi>{folderOf(name)}</bdi>
      </small>
    </div>
  );
}
