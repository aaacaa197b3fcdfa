export interface FileFacts {
  language: string;
}
