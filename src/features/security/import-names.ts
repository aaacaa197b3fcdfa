// The names under which code imports a package. Without reading the package, some of them are guesses.
import type { Dependency, Ecosystem } from "./model.ts";

const pairs = (words: string): Map<string, string[]> =>
  new Map(
    words
      .trim()
      .split(/\s+/)
      .map((pair) => pair.split("="))
      .map(([name = "", modules = ""]) => [name, modules.split(",")]),
  );

/** Those that no rule below gives. */
const KNOWN: Partial<Record<Ecosystem, Map<string, string[]>>> = {
  PyPI: pairs(`pillow=pil beautifulsoup4=bs4 scikit-learn=sklearn scikit-image=skimage opencv-python=cv2
    opencv-python-headless=cv2 opencv-contrib-python=cv2 protobuf=google.protobuf attrs=attr pycryptodome=crypto
    pycryptodomex=cryptodome pycrypto=crypto djangorestframework=rest_framework mysqlclient=mysqldb dnspython=dns
    gitpython=git grpcio=grpc pymupdf=fitz pywin32=win32api,win32com setuptools=pkg_resources pymongo=bson,gridfs
    google-api-python-client=googleapiclient websocket-client=websocket apache-airflow=airflow pyzmq=zmq
    django-cors-headers=corsheaders mysql-connector-python=mysql.connector pydispatcher=pydispatch`),
  Maven:
    pairs(`com.google.guava:guava=com.google.common com.google.code.gson:gson=com.google.gson junit:junit=org.junit,junit
    com.fasterxml.jackson.core:jackson-databind=com.fasterxml.jackson.databind log4j:log4j=org.apache.log4j
    com.fasterxml.jackson.core:jackson-annotations=com.fasterxml.jackson.annotation org.projectlombok:lombok=lombok
    com.squareup.okhttp3:okhttp=okhttp3 com.squareup.okio:okio=okio com.squareup.retrofit2:retrofit=retrofit2
    org.apache.httpcomponents:httpclient=org.apache.http com.h2database:h2=org.h2 joda-time:joda-time=org.joda.time
    com.google.truth:truth=com.google.common.truth mysql:mysql-connector-java=com.mysql`),
};

function byRule(ecosystem: Ecosystem, name: string): string[] {
  if (ecosystem === "PyPI") {
    const bare = name.replace(/^(python-|py(?=[a-z]{3})|django-)|-(python|py|binary)$/g, "");
    return [name, bare].flatMap((one) => [one.replaceAll("-", "_"), one.replaceAll("-", ".")]);
  }
  if (ecosystem === "Maven") {
    const [group = "", artifact = ""] = name.split(":");
    const base = group.startsWith("commons-") ? "org.apache.commons" : group;
    return [group, `${base}.${artifact.replace(/^[^-]*-/, "").replaceAll("-", ".")}`];
  }
  if (ecosystem === "RubyGems") return [name, name.replaceAll("-", "/"), name.replace(/^(active|action)/, "$1_")];
  return [name];
}

/** One spelling for all languages: lower case, with `/` between the parts. */
export function moduleKey(ecosystem: Ecosystem, module: string): string {
  if (ecosystem === "npm" || ecosystem === "Go") return module.replace(/^npm:/, "");
  const key = module
    .toLowerCase()
    .replace(/::|[.\\]/g, "/")
    .replace(/^\/|\/$/g, "");
  return ecosystem === "crates.io" ? key.replaceAll("-", "_") : key;
}

export function importNamesOf({ ecosystem, name, modules = [] }: Dependency): string[] {
  const plain = ecosystem === "PyPI" ? name.toLowerCase().replace(/[-_.]+/g, "-") : name;
  const names = [...modules, ...(KNOWN[ecosystem]?.get(plain) ?? []), ...byRule(ecosystem, plain)];
  return [...new Set(names.map((module) => moduleKey(ecosystem, module)))];
}

const LANGUAGES = pairs(`npm=typescript,tsx,javascript,jsx,vue,svelte,astro PyPI=python Go=go crates.io=rust
  Maven=java,kotlin,scala,groovy NuGet=csharp RubyGems=ruby Packagist=php`);

export const ECOSYSTEM_OF_LANGUAGE = new Map(
  [...LANGUAGES].flatMap(([ecosystem, languages]) => languages.map((language) => [language, ecosystem as Ecosystem])),
);
