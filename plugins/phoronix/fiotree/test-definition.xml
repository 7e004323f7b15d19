<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>fiotree</Title>
    <Description>Extracts, copies, reads or deletes a generated tree of small files through fio, does one metadata operation on every entry, delivers mail or upgrades packages. The total counts the work and the sync that follows it, so a filesystem gains nothing by putting writes off. The filesystem stays mounted, so caches are warm. Needs an installed fiotree.</Description>
    <ResultScale>ms</ResultScale>
    <Proportion>LIB</Proportion>
    <Executable>fiotree</Executable>
    <TimesToRun>5</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.1.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>Disk</TestType>
    <License>Free</License>
    <Status>Unverified</Status>
    <EnvironmentSize>1</EnvironmentSize>
    <Maintainer>fiotree maintainers</Maintainer>
  </TestProfile>
  <TestSettings>
    <Option>
      <DisplayName>Workload</DisplayName>
      <Identifier>workload</Identifier>
      <Menu>
        <Entry>
          <Name>Extract</Name>
          <Value>extract</Value>
        </Entry>
        <Entry>
          <Name>Copy</Name>
          <Value>copy</Value>
        </Entry>
        <Entry>
          <Name>Read</Name>
          <Value>read</Value>
        </Entry>
        <Entry>
          <Name>Delete</Name>
          <Value>delete</Value>
        </Entry>
        <Entry>
          <Name>Stat</Name>
          <Value>stat</Value>
        </Entry>
        <Entry>
          <Name>Rename</Name>
          <Value>rename</Value>
        </Entry>
        <Entry>
          <Name>Change Mode</Name>
          <Value>chmod</Value>
        </Entry>
        <Entry>
          <Name>Set Extended Attribute</Name>
          <Value>xattr</Value>
        </Entry>
        <Entry>
          <Name>Mail Delivery</Name>
          <Value>maildir</Value>
        </Entry>
        <Entry>
          <Name>Package Upgrade</Name>
          <Value>package</Value>
        </Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Tree</DisplayName>
      <Identifier>tree</Identifier>
      <Menu>
        <Entry>
          <Name>Source Code</Name>
          <Value>gen:source,entries=20000</Value>
        </Entry>
        <Entry>
          <Name>Large Source Code</Name>
          <Value>gen:source,entries=100000</Value>
        </Entry>
        <Entry>
          <Name>Many Small Folders</Name>
          <Value>gen:pkgsrc,entries=50000</Value>
        </Entry>
        <Entry>
          <Name>One Huge Folder</Name>
          <Value>gen:flat,entries=50000</Value>
        </Entry>
      </Menu>
    </Option>
    <Option>
      <DisplayName>Mount Point</DisplayName>
      <Identifier>auto-disk-mount-points</Identifier>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
