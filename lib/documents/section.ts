// What the reader of a document hands over, piece by piece.

export interface Section {
  /** The path inside an archive. `!/` leads into a nested one. */
  member?: string;
  /** Counts from 1. */
  page?: number;
  text?: string;
  /** Why something here could not be read. */
  unread?: string;
}

/** A file inside another. `bytes` throws a UserError where it cannot be had. */
export interface Member {
  name: string;
  bytes(): Promise<Uint8Array>;
  /** It is a part of an office document, so markup splits its words. */
  isOfficeXml?: boolean;
}

/** Such as `guide.pdf, page 3`. Empty for a document as a whole. */
export function placeName({ member, page }: Pick<Section, "member" | "page">): string {
  return [member, page && `page ${page}`].filter(Boolean).join(", ");
}
